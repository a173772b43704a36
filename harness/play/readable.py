"""Which files a sandboxed bot may read: Python, what it can import, and its own."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

STORE_NAME = "games.sqlite"

# Shared libraries and time zones. Never /proc, which shows other processes' arguments.
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero"),
)
_MODULE_SUFFIXES = (".py", ".so")
_METADATA_SUFFIXES = (".dist-info", ".egg-info", ".libs")
_NAMESPACE_DEPTH = 2


@dataclass
class Readable:
    whole: list[str] = field(default_factory=list)  # files, and folders of files to read
    listable: list[str] = field(default_factory=list)  # folders whose names may be listed


def installed_folders() -> list[Path]:
    """Return the system's libraries and Python's own folders, which are readable throughout."""
    paths = sysconfig.get_paths()
    folders = [
        *_SYSTEM,
        *(paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        f"{sys.base_prefix}/lib",
    ]
    return list(dict.fromkeys(Path(path).resolve() for path in folders if os.access(path, os.F_OK)))


def for_every_bot() -> Readable:
    installed = installed_folders()
    readable = Readable(
        whole=[str(path) for path in installed],
        listable=[str(path) for path in installed if path.is_dir()],
    )
    for entry in map(Path, sys.path):
        if any(entry.resolve().is_relative_to(folder) for folder in installed):
            continue
        if entry.is_file():  # a zip of modules
            readable.whole.append(str(entry))
        elif entry.is_dir():
            # Such a folder may be a whole checkout, so only what can be imported is opened.
            readable.listable.append(str(entry))
            for path in _importable(entry, _NAMESPACE_DEPTH):
                add_tree(readable, path, installed=True)
                if (path / "__init__.py").is_symlink():  # an editable install's tree of links
                    add_tree(readable, (path / "__init__.py").resolve().parent, installed=True)
    readable.whole = _outermost(readable.whole)
    return readable


def _outermost(paths: list[str]) -> list[str]:
    """Drop what lies in another of the paths: each one adds to the start of every host."""
    real = {Path(path).resolve() for path in paths}
    return sorted(str(path) for path in real if real.isdisjoint(path.parents))


def add_tree(readable: Readable, path: Path, installed: bool) -> None:
    """Open a file or folder, less any store, submitted bot or cached bytecode in it."""
    if path.is_dir():
        readable.listable.append(str(path))
        readable.whole += _open_parts(path, installed)
    elif path.is_file():
        readable.whole.append(str(path))


def _importable(folder: Path, depth: int) -> Iterator[Path]:
    for entry in _entries(folder):
        path = Path(entry)
        if entry.name.endswith(_MODULE_SUFFIXES + _METADATA_SUFFIXES):
            yield path
        elif entry.name.isidentifier() and entry.is_dir() and not _is_private(entry):
            if os.access(path / "__init__.py", os.F_OK):
                yield path
            elif depth:
                yield from _importable(path, depth - 1)


def _open_parts(folder: Path, installed: bool) -> list[str]:
    """Return the folder itself if it can be opened whole, and otherwise its parts that can."""
    parts, is_whole = [], True
    for entry in _entries(folder):
        # Installed packages keep shared libraries in .libs.
        if _is_private(entry) and not (installed and entry.name == ".libs"):
            is_whole = False
        elif entry.is_symlink():
            # The kernel judges a link by its target, so one that is not followed opens nothing.
            if installed and entry.is_file():
                parts.append(entry.path)
                is_whole = False
        elif entry.is_dir():
            inner = _open_parts(Path(entry), installed)
            parts += inner
            is_whole &= inner == [entry.path]
        else:
            parts.append(entry.path)
    return [str(folder)] if is_whole else parts


def _is_private(entry: os.DirEntry[str]) -> bool:
    # Bytecode and hidden files are outside the fingerprint, so a bot must not play from them.
    is_hidden = entry.name.startswith((STORE_NAME, "__pycache__", "."))
    return is_hidden or entry.path.endswith("/bots/submitted")


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
