"""Reads a tournament's TOML file, however an editor saved it."""

import io
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness.entries.arguments import is_path
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.model import READERS

MAX_CONFIG_BYTES = 1 << 20

_ONE_RUN_ONLY = ("fresh", "retry_faults")
_PLURALS = {"expansions": "expansion", "rules": "rule"}
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"  # they come with text that is copied from a page


def read_config(file: Path) -> dict[str, Any]:
    """Return the file's settings, checked, with its paths made relative to it."""
    settings: dict[str, Any] = {}
    for key, value in _parse(file).items():
        name = _PLURALS.get(values.spelling(key), values.spelling(key))
        if name not in READERS:
            known = [o.replace("_", "-") for o in READERS if o not in _ONE_RUN_ONLY]
            hint = did_you_mean(key, known) or f". The keys are {', '.join(known)}"
            raise UsageError(f"{file}: unknown key {key[:80]!r}{hint}.")
        if name in _ONE_RUN_ONLY:
            flag = values.flag_of(name)
            raise UsageError(f"{file}: {key} would drop games on every run. Pass {flag} instead.")
        if name in settings:
            raise UsageError(f"{file}: {key} is set twice, in two spellings. Remove one.")
        try:
            settings[name] = READERS[name](value)
        except values.BadValue as error:
            raise UsageError(f"{file}: {key} {error}.") from None
    folder = file.parent
    settings["out"] = folder / settings.get("out", "")
    if "bots" in settings:
        settings["bots"] = tuple(
            str((folder / values.path(bot)).absolute()) if bot and is_path(bot, folder) else bot
            for bot in settings["bots"]
        )
    return settings


def _parse(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the config file {file}: {error.strerror}.") from None
    if len(data) > MAX_CONFIG_BYTES:
        raise UsageError(
            f"{file} is larger than a config file may be ({MAX_CONFIG_BYTES >> 20} MiB)."
        )
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{file}, line {line}: this is not UTF-8. Save the file as UTF-8."
        ) from None
    if not text.strip():
        raise UsageError(f"{file} is empty. Save it again, or leave out --config.")
    lines = io.StringIO(text, newline=None)
    try:
        return tomllib.loads(
            "".join(_lower_boolean("".join(_plain_spaces(line))) for line in lines)
        )
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f'{file} is not valid TOML: {error}. Text needs straight quotes, as in format = "swiss"'
            ", and paths need / between their parts."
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
