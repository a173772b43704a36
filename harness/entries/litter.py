"""What editors, tools and operating systems leave among an entry's files."""

import os
from pathlib import Path

from mk_tourney.harness.records.games import STORE_NAME

_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages"}
# These mark a virtual environment, a build's cache or a tournament, unless a bot lies beside them.
MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", STORE_NAME)


def is_litter_name(name: str) -> bool:
    return name.startswith((".", STORE_NAME)) or name.endswith("~") or name.lower() in _NAMES


def is_litter(path: Path) -> bool:
    is_marked = any(os.path.lexists(path / name) for name in MARKERS)
    return is_litter_name(path.name) or (
        is_marked and not any(is_code(p.name) for p in path.glob("*"))
    )


def is_code(name: str) -> bool:
    return name.lower().endswith(".py") or name == "bot.toml"


def children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_litter(path))
