"""A source's files: which they are, their fingerprint, and the copy that a run plays from."""

import hashlib
import os
import sysconfig
import tempfile
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mk_tourney.harness.entries.sources import real_path
from mk_tourney.harness.records.entry import Source

MAX_BOT_FILES = 10_000
MAX_BOT_BYTES = 1024**3
MAX_BOT_DEPTH = 32  # folders within folders


class UnreadableSource(Exception):
    """A bot's files cannot be read, or are past a limit."""


def files_of(source: Source) -> dict[str, Path]:
    """Return a source's files by their relative paths, in order."""
    root = Path(source.path)
    if source.kind == "plugin" and not source.path:
        return {}  # importing it will say what is missing
    if not root.is_dir():
        if not root.is_file():
            raise UnreadableSource(f"{root.name} is not a regular file")
        return {root.name: root}
    real_root = real_path(root)
    found = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != "__pycache__" and name[0] != "."]
        if len(Path(folder).parts) - len(root.parts) > MAX_BOT_DEPTH:
            raise UnreadableSource(f"a bot's folders may nest at most {MAX_BOT_DEPTH} deep")
        for path in (Path(folder, name) for name in names if name[0] != "."):
            relative = path.relative_to(root).as_posix()
            # A link could otherwise bring any of the organiser's files into the bot's reach.
            if not source.installed and not real_path(path).is_relative_to(real_root):
                raise UnreadableSource(f"{relative} links outside the bot's folder: copy it in")
            if path.is_file():
                found[relative] = path
        if len(found) > MAX_BOT_FILES:
            raise UnreadableSource(f"a bot may have at most {MAX_BOT_FILES:,} files")
    if sum(path.stat().st_size for path in found.values()) > MAX_BOT_BYTES:
        raise UnreadableSource(f"a bot's files may hold at most {MAX_BOT_BYTES >> 30} GiB")
    return dict(sorted(found.items()))


def code_of(source: Source) -> list[bytes]:
    return [path.read_bytes() for path in files_of(source).values() if path.suffix.lower() == ".py"]


def fingerprint(source: Source) -> str:
    """Return a hash of a source's relative paths and contents."""
    digest = hashlib.sha256()
    for relative, path in files_of(source).items():
        digest.update(os.fsencode(unicodedata.normalize("NFC", relative)) + b"\0")
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def private_copy(source: Source, folder: Path) -> Source:
    """Copy a source into a folder, so that no edit reaches a run that has started.

    What pip has installed stays where it is, beside the libraries that it may link to.
    """
    if not source.path or Path(source.path).is_relative_to(sysconfig.get_path("platlib")):
        return source
    contents = ((name, path.read_bytes()) for name, path in files_of(source).items())
    return write_copy(source, Path(source.path).is_dir(), contents, folder)


def write_copy(
    source: Source, is_folder: bool, contents: Iterable[tuple[str, bytes]], folder: Path
) -> Source:
    # Under its own name, which shows in faults, and apart from any namesake.
    place = Path(tempfile.mkdtemp(dir=folder), Path(source.path).name)
    for name, content in contents:
        file = place / name if is_folder else place
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return replace(source, path=str(place), original=source.original or source.path)
