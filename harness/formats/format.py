"""What a format must do, and the rules that formats share."""

import hashlib
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from mk_tourney.harness.records.games import Table
from mk_tourney.harness.records.text import counted

DEFAULT_GAMES = 200


class Request(NamedTuple):
    """The settings that a format may read."""

    players: int
    games: int | None
    rounds: int | None
    max_games: int


@dataclass(frozen=True)
class Plan:
    """The size of a tournament."""

    games_per_table: int
    tables: int
    sampled: bool = False  # only some of the possible tables play
    rounds: int | None = None

    @property
    def games(self) -> int:
        return self.tables * self.games_per_table

    def __str__(self) -> str:
        """
        >>> print(Plan(games_per_table=200, tables=12, rounds=3))
        3 rounds, 12 tables, 200 games a table
        """
        rounds = "" if self.rounds is None else f"{counted(self.rounds, 'round')}, "
        tables = counted(self.tables, "sampled table" if self.sampled else "table")
        return f"{rounds}{tables}, {counted(self.games_per_table, 'game')} a table"


@dataclass(frozen=True)
class Round:
    tables: tuple[Table, ...]  # in playing order
    byes: tuple[str, ...] = ()


WinsAt = Callable[[Table], Mapping[str, int]]  # each bot's wins at a table of the last round


class Format(Protocol):
    title: ClassVar[str]  # as in the middle of a sentence
    own_settings: ClassVar[tuple[str, ...]]  # those that mean nothing in other formats

    plan: Plan
    games_of: Mapping[str, int]  # how many each bot is to play
    remark: str  # for the organiser, before play; or nothing
    published_rounds: list[Round]  # those so far that the page should show

    def __init__(self, names: Sequence[str], request: Request, seed: str) -> None:
        """Raise ValueError, naming the fix, if this cannot be played."""

    def rounds(self, wins_at: WinsAt) -> Iterator[Round]:
        """Yield the rounds. Each has been played by the time that the next is asked for."""


def games_per_table(tables: int, seats: int, games: int | None, max_games: int) -> int:
    """Whole seat rotations, at least one: the caller decides what to do if they do not fit."""
    if games is not None and games < 1:
        raise ValueError(f"--games must be at least 1, not {games}")
    rotations = -(-(games or DEFAULT_GAMES) // seats)
    if games is None:
        rotations = max(1, min(rotations, max_games // (tables * seats)))
    return rotations * seats


def over_budget(need: str, tables: int, games: int, seats: int, max_games: int) -> str:
    """Say that `tables` of `games` each exceed the budget, and which flags would fix that."""
    affordable = max_games // (tables * seats) * seats
    return (
        f"{need} takes {tables * games:,} games ({games:,} a table), but the limit is "
        f"{max_games:,}: raise --max-games to {tables * games}"
        + (f" or lower --games to {affordable}" if affordable > 0 else "")
    )


def seeded_rng(seed: str, purpose: str) -> random.Random:
    # Schedules are public and the seed is secret; `Random` alone would not hide it.
    text = f"{purpose}:{seed}".encode(errors="surrogatepass")
    return random.Random(hashlib.sha256(text).digest())
