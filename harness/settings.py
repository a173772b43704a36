"""A tournament's settings: flags over a config file over the defaults."""

import hashlib
import os
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mk_tourney.engine import Rules
from mk_tourney.harness import options
from mk_tourney.harness.config import read_config
from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.play.cluster_address import usable_address
from mk_tourney.harness.play.work import Limits

DEFAULT_MAX_GAMES = 500_000
LOCAL_FOLDER = Path("leaderboards/local")


@dataclass(frozen=True)
class Terms:
    """What, besides the field and the seed, decides the games and the leaderboard."""

    format: str
    players: int
    rules: Rules
    games: int | None
    rounds: int | None
    max_games: int
    rating: Literal["batch", "classic"]
    limits: Limits
    title: str | None


@dataclass(frozen=True)
class Settings:
    terms: Terms
    bots: tuple[str, ...]
    seed: str | None
    out: Path
    workers: int
    scheduler: str | None
    fresh: bool
    retry_faults: bool


def make_settings(flags: Mapping[str, object]) -> Settings:
    """Return the settings for raw flags. None and () stand for a flag that was not given."""
    given = read_flags({name: value for name, value in flags.items() if name != "config"})
    filed: dict[str, Any] = {}
    if flags.get("config") is not None:
        try:
            filed = read_config(options.path(flags["config"]))
        except options.BadValue as error:
            raise UsageError(f"--config {error}.") from None
    if given.get("trusted") or given.get("require_sandbox"):  # either overrides its opposite
        filed |= {"trusted": False, "require_sandbox": False}
    chosen = filed | given
    terms = Terms(
        format=chosen.get("format", "round-robin"),
        players=chosen.get("players", 2),
        rules=rules_from(filed, given),
        games=chosen.get("games"),
        rounds=chosen.get("rounds"),
        max_games=chosen.get("max_games", DEFAULT_MAX_GAMES),
        rating=chosen.get("rating", "batch"),
        limits=limits_from(chosen),
        title=chosen.get("title"),
    )
    require_seats(terms.players, terms.rules)
    if terms.format != "swiss" and "rounds" in (given if "format" in given else chosen):
        raise UsageError("--rounds is for a Swiss: add --format swiss, or leave it out.")
    return Settings(
        terms=terms,
        bots=given.get("bots") or filed.get("bots", ()),
        seed=chosen.get("seed"),
        out=chosen.get("out") or LOCAL_FOLDER / _folder_name(terms, chosen.get("seed")),
        workers=chosen.get("workers") or usable_cores(),
        scheduler=usable_address(chosen["scheduler"]) if "scheduler" in chosen else None,
        fresh=chosen.get("fresh", False),
        retry_faults=chosen.get("retry_faults", False),
    )


def read_flags(flags: Mapping[str, object], **own: Callable[[Any], Any]) -> dict[str, Any]:
    """Return the flags that were given, checked and converted. `own` reads those `run` lacks."""
    given, readers = {}, options.READERS | own
    for name, value in flags.items():
        if value is not None and value != ():
            try:
                given[name] = readers[name](value)
            except options.BadValue as error:
                flag = name if name == "bots" else f"--{name.replace('_', '-')}"
                raise UsageError(f"{flag} {error}.") from None
    return given


def rules_from(*layers: Mapping[str, Any]) -> Rules:
    """Return the rules that checked settings ask for. Later layers override earlier ones."""
    chosen: dict[str, Any] = {}
    for layer in layers:
        chosen |= layer.get("rule", {})
        if "market" in layer:
            chosen["market"] = layer["market"]
        if "expansion" in layer:
            chosen["expansions"] = layer["expansion"]
    return Rules(**chosen)


def limits_from(chosen: Mapping[str, Any]) -> Limits:
    limits = Limits(
        time=chosen.get("time_limit", Limits.time),
        memory=chosen.get("memory_limit", Limits.memory),
        trusted=chosen.get("trusted", False),
        require_sandbox=chosen.get("require_sandbox", False),
    )
    if limits.trusted and limits.require_sandbox:
        raise UsageError(
            "--trusted turns off the sandbox that --require-sandbox asks for. Pick one."
        )
    return limits


def require_seats(players: int, rules: Rules) -> None:
    if players > rules.max_players:
        raise UsageError(
            f"the base game seats 2 to 4 players, not {players}. A fifth seat needs "
            "--expansion harbor or --expansion millionaires-row."
        )


def new_seed() -> str:
    return secrets.token_hex(16)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, options.MAX_WORKERS)


def _folder_name(terms: Terms, seed: str | None) -> str:
    words = [terms.format, f"{terms.players}p"]
    for name, value in terms.rules.to_dict().items():
        if isinstance(value, bool):
            words.append(name if value else f"no-{name}")
        else:
            words += value if isinstance(value, list) else [value]
    if seed is not None:  # enough to keep seeds apart, and too little to give one away
        words.append(f"seed-{hashlib.sha256(seed.encode()).hexdigest()[:4]}")
    return "-".join(words).replace("_", "-")
