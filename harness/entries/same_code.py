"""Finds the entries whose code is the same but for comments, layout and the names in it."""

import builtins
import hashlib
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from mk_tourney.harness.entries.files import copied_files
from mk_tourney.harness.entries.program import LANGUAGES
from mk_tourney.harness.records.entry import Entry, Source

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_KEPT = rf"({_STRING}|\.?\w+|\S)"
_PYTHON = re.compile(r"""#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|\bname *= *["'].*|""" + _KEPT)
_OTHER = re.compile(r"//.*|/\*(?s:.*?)\*/|" + _KEPT)
_FIXED_NAMES = {*keyword.kwlist, *vars(builtins), "decide"}
_NOT_PLAYED_FROM = (".md", ".pdf", ".ipynb", ".toml")
_LARGEST_CODE = 1 << 20  # bytes; anything longer is compared as it is


def same_code(entries: Iterable[Entry]) -> dict[str, tuple[str, ...]]:
    """Return, by name, the other entries with the same code. Variants of one bot do not count."""
    groups: defaultdict[frozenset[bytes], dict[Source, str]] = defaultdict(dict)
    for entry in entries:
        if not entry.fault and entry.source.kind != "plugin":
            groups[frozenset(_digests(entry.source))].setdefault(entry.source, entry.name)
    return {
        name: tuple(other for other in group.values() if other != name)
        for group in groups.values()
        for name in group.values()
        if len(group) > 1
    }


def _digests(source: Source) -> Iterator[bytes]:
    for path in copied_files(source).values():
        suffix = path.suffix.lower()
        if suffix in LANGUAGES and path.stat().st_size <= _LARGEST_CODE:
            yield hashlib.sha256(" ".join(_tokens(path)).encode()).digest()
        elif suffix not in _NOT_PLAYED_FROM:
            with path.open("rb") as file:
                yield hashlib.file_digest(file, "sha256").digest()


def _tokens(file: Path) -> Iterator[str]:
    """A name that the author was free to choose becomes its number, by first use."""
    pattern, numbers = _PYTHON if file.suffix.lower() == ".py" else _OTHER, dict[str, int]()
    for token in filter(None, pattern.findall(file.read_text("utf-8-sig", "replace"))):
        is_free = token.isidentifier() and token not in _FIXED_NAMES and "choose_" not in token
        yield f"${numbers.setdefault(token, len(numbers))}" if is_free else token.replace("'", '"')
