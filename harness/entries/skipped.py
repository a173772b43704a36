"""Finds what in a folder of bots was probably meant as one, so that no entry goes unseen."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from mk_tourney.harness.entries.sources import is_entry, is_package, origin_of

_BYTES_READ = 1 << 16


def skipped_in(folder: Path) -> Iterator[str]:
    """Yield each such file or folder, with the reason that it is no bot."""
    if folder.is_dir() and not is_package(folder):
        for path in sorted(folder.iterdir()):
            with contextlib.suppress(OSError):
                if not path.name.startswith((".", "__")) and (why := _why_skipped(path)):
                    yield f"{origin_of(path)}: {why}"


def _why_skipped(path: Path) -> str | None:
    if is_entry(path):
        return None
    if path.name[0] == "_":
        is_bot = _defines_a_bot(path / "__init__.py" if path.is_dir() else path)
        return "a name that starts with _ is left out" if is_bot else None
    if path.is_dir():
        if any(path.glob("*.py")):
            return "a bot's folder needs an __init__.py"
        return "its code lies a folder too deep" if any(path.glob("*/*.py")) else None
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & {".py", ".ipynb", ".zip"} or (suffixes <= {".txt"} and _defines_a_bot(path)):
        return "a bot's file ends in .py"
    return None


def _defines_a_bot(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"(Bot):" in file.read(_BYTES_READ)
