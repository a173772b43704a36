"""What Python files seem to define and use, read as text: they may not even compile."""

import contextlib
import re
import site
import sys
from collections.abc import Mapping
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

_CLASS = re.compile(r"^[ \t]*class +(\w+) *\(([^)]{0,300})\)", re.MULTILINE)
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+))", re.MULTILINE
)
_FROM_HOUSE = re.compile(r"from +mk_tourney\.bots\.house[\w.]* +import +\(?([\w, ]+)")
_STRING = re.compile(r"""["']([^"'\n]{1,200})["']""")
_BYTES_READ = 1 << 20


class Outline(NamedTuple):
    classes: dict[str, set[str]]  # the names of each one's bases
    house_classes: set[str]
    has_hook: bool
    imports: set[str]  # top-level modules that neither Python nor an installed package has
    named_files: set[str]  # the first part of each string, as if it were a path


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def outline(file: Path) -> Outline:
    code = ""
    if file.is_file():
        with (
            contextlib.suppress(OSError),
            file.open(encoding="utf-8-sig", errors="replace") as text,
        ):
            code = text.read(_BYTES_READ)
    modules = [
        part.split() for found in _IMPORT.findall(code) for part in "".join(found).split(",")
    ]
    imports = {words[0].partition(".")[0] for words in modules if words}
    return Outline(
        classes={name: set(re.findall(r"\w+", bases)) for name, bases in _CLASS.findall(code)},
        house_classes=set(re.findall(r"\w+", " ".join(_FROM_HOUSE.findall(code)))),
        has_hook="mk_tourney_bots" in code,
        imports={module for module in imports if module and not _is_installed(module)},
        named_files={text.removeprefix("./").partition("/")[0] for text in _STRING.findall(code)},
    )


def with_bots(outlines: Mapping[str, Outline]) -> list[str]:
    """Return the files that define a bot, perhaps on a base class in another of them."""
    bots = {"Bot"}.union(*(found.house_classes for found in outlines.values()))
    classes = [pair for found in outlines.values() for pair in found.classes.items()]
    while more := {name for name, bases in classes if bases & bots} - bots:
        bots |= more
    return [
        file
        for file, found in outlines.items()
        if found.has_hook or any(bases & bots for bases in found.classes.values())
    ]


@cache
def _is_installed(module: str) -> bool:
    """Or one entrant's numpy.py would become a helper of all the others."""
    is_ours = module in sys.stdlib_module_names or module == "mk_tourney"
    return is_ours or PathFinder.find_spec(module, site.getsitepackages()) is not None
