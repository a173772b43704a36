"""A tournament's settings: what each is called, its default, how it is read and if it is stored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import msgspec

from mk_tourney.engine import Rules
from mk_tourney.harness.formats import FORMATS
from mk_tourney.harness.records.limits import MAX_BOTS, MAX_GAMES, MAX_WORKERS, Limits
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.seed import new_seed

Reader = Callable[[Any], Any]
# How long the store keeps a setting: for good, so that no run may change it; or until the next run.
Kept = Literal["for good", "last run", "never"]


def _setting(default: Any, read: Reader | None, kept: Kept = "never") -> Any:
    return field(default=default, metadata={"read": read, "kept": kept})


def _from_1_to(most: int) -> Reader:
    return partial(values.whole_number, least=1, most=most)


@dataclass(frozen=True)
class Settings:
    """A field has the same name as a flag, in a config file and in the store."""

    format: str = _setting("round-robin", partial(values.choice, choices=FORMATS), "for good")
    players: int = _setting(2, partial(values.whole_number, least=2, most=5), "for good")
    rules: Rules = _setting(Rules(), None, "for good")  # from the RULE_FLAGS
    seed: str = _setting("", values.text, "for good")  # nothing, until a random one is drawn
    own_work: bool = _setting(False, values.switch, "for good")
    games: int | None = _setting(None, _from_1_to(MAX_GAMES), "last run")
    rounds: int | None = _setting(None, _from_1_to(values.MAX_ROUNDS), "last run")
    max_games: int = _setting(500_000, _from_1_to(MAX_GAMES), "last run")
    top: int | None = _setting(None, _from_1_to(MAX_BOTS), "last run")
    # A run works these three out, from `against` and from `from_`.
    challengers: tuple[str, ...] = _setting((), None, "last run")
    seeds: tuple[str, ...] = _setting((), None, "last run")
    seeding: str = _setting("", None, "last run")
    anchor: tuple[tuple[str, float], ...] = _setting((), values.anchors, "last run")
    rating: str = _setting("batch", values.rating_method, "last run")
    title: str | None = _setting(None, partial(values.text, longest=80), "last run")
    time_limit: float = _setting(Limits.time, values.seconds, "last run")
    memory_limit: int = _setting(
        Limits.memory, partial(values.whole_number, least=16, most=1 << 20), "last run"
    )
    load_limit: float = _setting(Limits.load, values.seconds, "last run")
    trusted: bool = _setting(False, values.switch, "last run")
    require_sandbox: bool = _setting(False, values.switch)
    bots: tuple[str, ...] = _setting((), values.bots)
    against: tuple[str, ...] = _setting((), values.bots)
    withdraw: tuple[str, ...] = _setting((), values.bots)
    from_: Path | None = _setting(None, values.path)
    budget: float | None = _setting(None, values.duration)
    seed_file: Path | None = _setting(None, values.path)
    names: Path | None = _setting(None, values.path)
    out: Path = _setting(Path(), values.path)
    workers: int | None = _setting(None, _from_1_to(MAX_WORKERS))
    scheduler: str | None = _setting(None, values.scheduler_address)
    fresh: bool = _setting(False, values.switch)
    retry_faults: bool = _setting(False, values.switch)

    @property
    def limits(self) -> Limits:
        return Limits(
            self.time_limit,
            self.memory_limit,
            self.trusted,
            self.require_sandbox,
            self.load_limit,
            self.own_work,
        )

    def to_store(self, kept: Kept) -> dict[str, Any]:
        plain = vars(self) | {"rules": self.rules.to_dict()}
        return {f.name: plain[f.name] for f in fields(self) if f.metadata["kept"] == kept}

    @staticmethod
    def from_store(stored: Mapping[str, Any]) -> "Settings":
        """A setting that is younger than the store has its default."""
        return replace(msgspec.convert(stored, Settings), rules=Rules.from_dict(stored["rules"]))

    def with_a_seed(self) -> "Settings":
        return replace(self, seed=self.seed or new_seed())


RULE_FLAGS: dict[str, Reader] = {
    "market": values.RULE_READERS["market"],
    "expansion": values.expansions,
    "rule": values.rule_options,
}
READERS = {f.name: f.metadata["read"] for f in fields(Settings) if f.metadata["read"]} | RULE_FLAGS
