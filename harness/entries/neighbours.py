"""The Python files that lie side by side in one folder: which are entries, and what each needs."""

import os
from functools import cached_property
from pathlib import Path

from mk_tourney.harness.entries.archives import is_archive
from mk_tourney.harness.entries.files import Files, checked, files_of
from mk_tourney.harness.entries.litter import children
from mk_tourney.harness.entries.python_files import Outline, is_python, outline, with_bots
from mk_tourney.harness.entries.submission import PROGRAM_FILE, USUAL_NAMES

NOTES = (".md", ".txt", ".csv", ".toml", ".yml", ".yaml", ".html", "")
_DOCUMENTS = (".md", ".txt", ".pdf", ".ipynb", "")


class Neighbours:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _paths(self) -> dict[str, Path]:
        return {path.name: path for path in children(self._folder)}

    @cached_property
    def _outlines(self) -> dict[str, Outline]:
        return {name: outline(path) for name, path in self._paths.items() if is_python(name)}

    @cached_property
    def _with_bots(self) -> set[str]:
        return {name for name in with_bots(self._outlines) if name[0] != "_"}

    @cached_property
    def entries(self) -> list[Path]:
        """Every Python file but the helpers, which have no bot and are imported by another."""
        imported = {f"{m}.py" for found in self._outlines.values() for m in found.imports}
        names = [name for name in self._outlines if name in self._with_bots or name not in imported]
        return [self._paths[name] for name in names if name[0] != "_"]

    @cached_property
    def main(self) -> Path | None:
        """The one bot that all of the folder's Python belongs to, if there is such a bot."""
        for name in self._with_bots:
            uses = {f"{module}.py" for module in self._outlines[name].imports}
            others = self._with_bots - {name}
            if name.lower() in USUAL_NAMES and others <= uses:
                return self._paths[name]
        names = self._with_bots or [path.name for path in self.entries]
        return self._paths[min(names)] if len(names) == 1 else None

    @property
    def is_a_project(self) -> bool:
        """Say whether all else here is the `main` bot's, even if that does not name it."""
        others = [path for path in self._paths.values() if path != self.main]
        is_data = [
            path.suffix.lower() not in (".py", ".pdf", ".ipynb", "") and not is_archive(path.name)
            for path in others
        ]
        return self.main is not None and (self.main.name.lower() in USUAL_NAMES or all(is_data))

    def needed_by(self, file: Path, takes_all: bool = False) -> Files:
        """Return a file with the helpers that it imports; a `main` also with the data it names.

        Among several entries there is no knowing whose a data file is.
        """
        files = files_of(file)
        if takes_all:
            for name, path in self._paths.items():
                if path.suffix.lower() not in _DOCUMENTS or path.is_dir():
                    files |= self._files_of(name, file)
        outlined: set[str] = set()
        while waiting := [name for name in files if is_python(name) and name not in outlined]:
            outlined.update(waiting)
            for found in [outline(files[name]) for name in waiting]:
                wanted = {*found.imports, *(f"{module}.py" for module in found.imports)}
                data = {
                    name
                    for name in found.named_files
                    if name and os.path.lexists(self._folder / name)
                }
                if data and self.is_main(file):
                    wanted |= data
                for name in sorted(wanted):
                    if os.path.lexists(self._folder / name):
                        files |= self._files_of(name, file)
        return checked(files)

    def is_main(self, file: Path) -> bool:
        return self.main is not None and self.main.name == file.name

    def _files_of(self, name: str, needed_by: Path) -> Files:
        """Return a neighbour's files, unless it is another entry or the organiser's own."""
        path = self._paths.get(name)
        if path is None or path.is_symlink() or name == "tournament.toml":
            return {}
        if name in self._with_bots and not self.is_main(needed_by):
            return {}
        files = files_of(path, name)
        is_entry = path.is_dir() and name[0] != "_" and holds_a_bot(files)
        return {} if is_entry else files


def holds_a_bot(files: Files) -> bool:
    outlines = {name: outline(path) for name, path in files.items() if is_python(name)}
    return bool(with_bots(outlines)) or any(Path(name).name == PROGRAM_FILE for name in files)
