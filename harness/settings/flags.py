"""From flags to settings: flags over a config file over the defaults."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mk_tourney.engine import Rules
from mk_tourney.harness.formats import FORMATS
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.config import read_config
from mk_tourney.harness.settings.model import READERS, RULE_FLAGS, Reader, Settings
from mk_tourney.harness.settings.values import flag_of

LOCAL_FOLDER = Path("leaderboards/local")


def make_settings(flags: Mapping[str, object]) -> Settings:
    """Return the settings for raw flags. None and () stand for a flag that was not given."""
    raw = {name: value for name, value in flags.items() if value is not None and value != ()}
    config = raw.pop("config", None)
    given = {name: read_flag(name, value, READERS[name]) for name, value in raw.items()}
    filed = {} if config is None else read_config(read_flag("config", config, values.path))
    if given.get("trusted") or given.get("require_sandbox"):  # either overrides its opposite
        filed |= {"trusted": False, "require_sandbox": False}
    chosen = filed | {name: value for name, value in given.items() if value != ()}
    plain = {name: value for name, value in chosen.items() if name not in RULE_FLAGS}
    settings = Settings(**plain, rules=_rules(filed, given))
    _require_consistent(settings, given if "format" in given else chosen)
    return replace(settings, out=chosen.get("out") or LOCAL_FOLDER / _folder_name(settings))


def read_flag(name: str, value: object, read: Reader) -> Any:
    try:
        return read(value)
    except values.BadValue as error:
        raise UsageError(f"{name if name == 'bots' else flag_of(name)} {error}.") from None


def _rules(*layers: Mapping[str, Any]) -> Rules:
    """Later layers override earlier ones."""
    chosen: dict[str, Any] = {}
    for layer in layers:
        chosen |= layer.get("rule", {})
        if "market" in layer:
            chosen["market"] = layer["market"]
        if "expansion" in layer:
            chosen["expansions"] = layer["expansion"]
    return Rules(**chosen)


def _require_consistent(settings: Settings, given: Collection[str]) -> None:
    if settings.trusted and settings.require_sandbox:
        raise UsageError(
            "--trusted turns off the sandbox that --require-sandbox asks for. Pick one."
        )
    if settings.players > settings.rules.max_players:
        raise UsageError(
            f"the base game seats 2 to 4 players, not {settings.players}. A fifth seat needs "
            "--expansion harbor or --expansion millionaires-row."
        )
    for name, format in FORMATS.items():
        for setting in format.own_settings:
            if setting in given and setting not in FORMATS[settings.format].own_settings:
                raise UsageError(
                    f"{flag_of(setting)} is for a {format.title}: add --format {name}, "
                    "or leave it out."
                )


def _folder_name(settings: Settings) -> str:
    words = [settings.format, f"{settings.players}p"]
    for name, value in settings.rules.to_dict().items():
        if isinstance(value, bool):
            words.append(name if value else f"no-{name}")
        else:
            words += value if isinstance(value, list) else [value]
    if settings.seed:  # enough to keep seeds apart, and too little to give one away
        words.append(f"seed-{hashlib.sha256(settings.seed.encode()).hexdigest()[:4]}")
    return "-".join(words).replace("_", "-")
