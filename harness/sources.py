"""Where bots come from: files, folders and installed plugins. Nothing here imports one."""

import hashlib
import os
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from mk_tourney.bots.hooks import PROJECT
from mk_tourney.harness.names import HOUSE_FOLDER, tidy

SUBMITTED = Path("bots/submitted")
MAX_BOT_FILES = 10_000
MAX_BOT_BYTES = 1024**3
MAX_BOT_DEPTH = 32  # folders within folders


class UnreadableSource(Exception):
    """A bot's files cannot be read, or are past a limit."""


@dataclass(frozen=True)
class BotSource:
    """One thing to import, which may offer several bots."""

    kind: Literal["file", "folder", "plugin"]
    path: str  # absolute; for a plugin its package or module, or "" if that is missing
    origin: str  # for people
    stem: str  # what it is listed under if it fails to load
    installed: bool = False  # a house bot or a plugin
    entry_point: str = ""


def house_sources() -> list[BotSource]:
    return [
        BotSource(source.kind, source.path, "house", source.stem, installed=True)
        for source in _sources_in(HOUSE_FOLDER)
    ]


def plugin_sources() -> list[BotSource]:
    from importlib.metadata import entry_points  # slow to import, and hosts never need it

    return [
        BotSource(
            "plugin",
            locate_package(point.value),
            f"plugin {point.dist.name if point.dist else point.name}",
            tidy(point.name),
            installed=True,
            entry_point=point.value,
        )
        for point in sorted(entry_points(group=PROJECT), key=lambda point: point.value)
    ]


def default_sources() -> list[BotSource]:
    submitted = _sources_in(SUBMITTED) if SUBMITTED.is_dir() else []
    return house_sources() + plugin_sources() + submitted


def sources_at(path: Path) -> list[BotSource]:
    """Return a file or a folder bot, or each of them in any other folder."""
    if path.name == "__init__.py":
        path = path.parent
    return [_source(path)] if not path.is_dir() or is_package(path) else _sources_in(path)


def is_entry(path: Path) -> bool:
    """Say whether something in a folder of bots is taken for one."""
    return path.name[0] not in "_." and (path.suffix.lower() == ".py" or is_package(path))


def is_package(path: Path) -> bool:
    return os.path.isfile(path / "__init__.py")  # noqa: PTH113  Path's raises where it may not look


def real_path(path: str | Path) -> Path:
    """Like `Path.resolve`, which in some Pythons raises RuntimeError at a loop of links."""
    return Path(os.path.realpath(path))


def origin_of(path: Path) -> str:
    """Return a path as people read it best: from the current folder, if it lies there."""
    absolute, here = _absolute(path), Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def _sources_in(folder: Path) -> list[BotSource]:
    return [_source(entry) for entry in sorted(folder.iterdir()) if is_entry(entry)]


def locate_package(entry_point: str) -> str:
    """Return the outermost package, or the lone module, that an entry point lives in."""
    from importlib.util import find_spec

    top, *inner = entry_point.partition(":")[0].partition("[")[0].strip().split(".")
    try:
        spec = find_spec(top)  # a name without dots is found without being imported
    except (ImportError, ValueError):
        return ""
    if spec is None:
        return ""
    if spec.origin:
        return str(Path(spec.origin).parent) if spec.submodule_search_locations else spec.origin
    for location in spec.submodule_search_locations or ():  # a namespace, shared with others
        path = Path(location)
        for part in inner:
            path /= part
            if is_package(path):
                return str(path)
        if path.with_suffix(".py").is_file():
            return str(path.with_suffix(".py"))
    return ""


def files_of(source: BotSource) -> dict[str, Path]:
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
    return dict(sorted(found.items()))


def code_of(source: BotSource) -> list[bytes]:
    return [path.read_bytes() for path in files_of(source).values() if path.suffix.lower() == ".py"]


def fingerprint(source: BotSource) -> str:
    """Return a hash of a source's relative paths and contents."""
    digest = hashlib.sha256()
    try:
        files = {relative: (path, path.stat()) for relative, path in files_of(source).items()}
        if sum(status.st_size for _, status in files.values()) > MAX_BOT_BYTES:
            raise UnreadableSource(f"a bot's files may hold at most {MAX_BOT_BYTES >> 30} GiB")
        for relative, (path, status) in files.items():
            digest.update(os.fsencode(unicodedata.normalize("NFC", relative)) + b"\0")
            digest.update(_file_digest(path, status.st_size, status.st_ctime_ns))
    except OSError as error:
        raise UnreadableSource(f"cannot read {error.filename}: {error.strerror}") from None
    return digest.hexdigest()[:32]


@lru_cache(maxsize=4 * MAX_BOT_FILES)
def _file_digest(path: Path, size: int, changed: int) -> bytes:
    """The size and the time of change only key the cache."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  a link keeps its own name


def _source(path: Path) -> BotSource:
    absolute = _absolute(path)
    if path.is_dir():
        return BotSource("folder", str(absolute), origin_of(path), tidy(absolute.name))
    return BotSource("file", str(absolute), origin_of(path), tidy(absolute.stem))
