"""Reads a tournament's TOML file, however an editor saved it."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness import options
from mk_tourney.harness.discovery import is_path
from mk_tourney.harness.errors import UsageError

MAX_CONFIG_BYTES = 1 << 20

_ONE_RUN_ONLY = ("fresh", "retry_faults")
_PLURALS = {"expansions": "expansion", "rules": "rule"}
# No-break spaces come with text copied from a page. Inside a string they are left alone.
_STRING_OR_ODD_SPACE = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|[\u00a0\u2007\u202f]""")
_BARE_BOOLEAN = re.compile(r"(?im)^([^#\"'=\n]+=\s*)(true|false)(?=\s*(#.*)?$)")


def read_config(file: Path) -> dict[str, Any]:
    """Return the file's settings, checked, with its paths made relative to it."""
    settings: dict[str, Any] = {}
    for key, value in _parse(file).items():
        name = _PLURALS.get(options.spelling(key), options.spelling(key))
        if name not in options.READERS:
            known = [o.replace("_", "-") for o in options.READERS if o not in _ONE_RUN_ONLY]
            hint = did_you_mean(key, known) or f". The keys are {', '.join(known)}"
            raise UsageError(f"{file}: unknown key {key[:80]!r}{hint}.")
        if name in _ONE_RUN_ONLY:
            flag = f"--{name.replace('_', '-')}"
            raise UsageError(f"{file}: {key} would drop games on every run. Pass {flag} instead.")
        if name in settings:
            raise UsageError(f"{file}: {key} is set twice, in two spellings. Remove one.")
        try:
            settings[name] = options.READERS[name](value)
        except options.BadValue as error:
            raise UsageError(f"{file}: {key} {error}.") from None
    folder = file.parent
    settings["out"] = folder / settings.get("out", "")
    if "bots" in settings:
        settings["bots"] = tuple(
            str((folder / options.path(bot)).absolute()) if bot and is_path(bot, folder) else bot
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
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{file}, line {line}: this is not UTF-8. Save the file as UTF-8."
        ) from None
    text = re.sub("\r\n?", "\n", text)
    if not text.strip():
        raise UsageError(f"{file} is empty. Save it again, or leave out --config.")
    text = _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)
    try:
        return tomllib.loads(_BARE_BOOLEAN.sub(lambda line: line[1] + line[2].lower(), text))
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f'{file} is not valid TOML: {error}. Text needs straight quotes, as in format = "swiss"'
            ", and paths need / between their parts."
        ) from None
