"""Reads a TOML file, however an editor saved it."""

import io
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_NO_BREAK_SPACES = "\u00a0\u2007\u202f"  # they come with text that is copied from a page


def read_toml(file: Path, most_bytes: int) -> dict[str, Any]:
    """The text of a ValueError follows the file's name."""
    with file.open("rb") as stream:
        data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise ValueError(f"is larger than the limit of {most_bytes >> 10:,} KiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"is not UTF-8 in line {line}. Save it as UTF-8") from None
    if not text.strip():
        raise ValueError("is empty. Save it again")
    lines = io.StringIO(text, newline=None)
    try:
        return tomllib.loads(
            "".join(_lower_boolean("".join(_plain_spaces(line))) for line in lines)
        )
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f'is not valid TOML: {error}. Text needs straight quotes, as in name = "text", '
            "and paths need / between their parts"
        ) from None


def _plain_spaces(line: str) -> Iterator[str]:
    """Yield a line's characters, with a space for each no-break space outside its strings."""
    quote, is_escaped = "", False
    for char in line:
        yield " " if char in _NO_BREAK_SPACES and not quote else char
        if not is_escaped and char in (quote or "\"'"):
            quote = "" if quote else char
        is_escaped = char == "\\" and quote == '"' and not is_escaped


def _lower_boolean(line: str) -> str:
    key, equals, value = line.partition("=")
    is_boolean = value.partition("#")[0].strip().lower() in ("true", "false")
    return key + equals + value.lower() if is_boolean else line
