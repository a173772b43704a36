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
from mk_tourney.harness.settings.seed import read_seed
from mk_tourney.harness.settings.values import flag_of

LOCAL_FOLDER = Path("leaderboards/local")


def make_settings(
    flags: Mapping[str, object], inherited: Mapping[str, Any] | None = None
) -> Settings:
    """Return the settings for raw flags. None and () stand for a flag that was not given.

    `inherited` values, which have been read already, replace the defaults.
    """
    raw = {name: value for name, value in flags.items() if value is not None and value != ()}
    config = raw.pop("config", None)
    given = {name: read_flag(name, value, READERS[name]) for name, value in raw.items()}
    filed = {} if config is None else read_config(read_flag("config", config, values.path))
    layers = [dict(inherited or {}), filed, given]
    chosen: dict[str, Any] = {}
    for layer in layers:
        if layer.get("trusted") or layer.get("require_sandbox"):  # either overrides its opposite
            chosen |= {"trusted": False, "require_sandbox": False}
        if layer.keys() & {"seed", "seed_file"}:
            chosen |= {"seed": "", "seed_file": None}
        chosen |= {name: value for name, value in layer.items() if value != ()}
    plain = {name: value for name, value in chosen.items() if name not in RULE_FLAGS}
    settings = Settings(**plain, rules=_rules(*layers))
    settings = _with_seed_from_file(settings) if settings.seed_file else settings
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


def _with_seed_from_file(settings: Settings) -> Settings:
    assert settings.seed_file is not None
    if settings.seed or settings.trusted:
        other = "--seed" if settings.seed else "--trusted"
        raise UsageError(f"--seed-file keeps the seed secret, which {other} does not. Pick one.")
    return replace(settings, seed=read_seed(settings.seed_file), require_sandbox=True)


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
    if settings.trusted and settings.own_work:
        raise UsageError("--own-work needs the sandbox, which --trusted turns off. Pick one.")
    for setting in set(given).difference(FORMATS[settings.format].own_settings):
        if owners := [name for name, format in FORMATS.items() if setting in format.own_settings]:
            raise UsageError(
                f"{flag_of(setting)} is not for a {FORMATS[settings.format].title}: add --format "
                f"{' or '.join(owners)}, or leave it out."
            )


def _folder_name(settings: Settings) -> str:
    words = [settings.format, f"{settings.players}p"]
    for name, value in settings.rules.to_dict().items():
        if isinstance(value, bool):
            words.append(name if value else f"no-{name}")
        else:
            words += value if isinstance(value, list) else [value]
    words += ["own-work"] * settings.own_work
    if settings.seed:  # enough to keep seeds apart, and too little to give one away
        words.append(f"seed-{hashlib.sha256(settings.seed.encode()).hexdigest()[:4]}")
    return "-".join(words).replace("_", "-")
