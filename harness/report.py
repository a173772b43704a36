"""Everything that is known about a tournament, as plain data for publishing.

Names, descriptions, reasons, messages and tracebacks come from strangers' bots: escape them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from mk_tourney.engine import Rules

if TYPE_CHECKING:
    from mk_tourney.harness.formats.swiss import Round
    from mk_tourney.harness.ratings import BotRating

MAX_BOTS = 2000  # the ratings hold and invert a bots-by-bots matrix

Status = Literal["ranked", "disqualified", "failed_to_load"]
# (names by seat, the winning seat or None) -> games
Outcomes = Mapping[tuple[tuple[str, ...], int | None], int]


@dataclass(frozen=True)
class Fault:
    """Why a seat forfeited a game."""

    seat: int
    kind: str  # exception, illegal, wrong_type, timeout, blocked, memory, crash or protocol
    message: str
    traceback: str  # empty where there is none
    move: int  # how many moves had been made
    position: Mapping[str, Any]


@dataclass(frozen=True)
class KeptGame:
    """A game with its moves: every action from the opening, forced ones and chance included.

    A forfeit can end it before the engine's game is over.
    """

    seating: tuple[str, ...]
    number: int  # among the games of its table, from 0
    winner: int | None
    turns: int
    moves: tuple[str, ...]
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Entry:
    """One bot. Its figures cover the games that count; an unranked bot has none of those."""

    name: str
    description: str
    status: Status
    reason: str | None = None
    rank: int | None = None
    rating: "BotRating | None" = None
    games: int = 0
    wins: int = 0
    faults: int = 0
    faulted_games: tuple[int, ...] = ()  # its first ones, as indices into `Report.kept_games`
    mean_turns: float | None = None
    mean_town: Mapping[str, float] = field(default_factory=dict)  # copies at the end, by id
    cpu_seconds_a_game: float | None = None  # the one figure that differs from run to run


@dataclass(frozen=True)
class Conditions:
    """How the tournament was played. The seed is not here: it is never published."""

    format: str  # "round-robin" or "swiss"
    players: int
    rules: Rules
    games_per_table: int
    tables: int
    sampled: bool  # a round-robin that played only some of its tables
    rounds: int | None  # Swiss only
    rating: str  # "batch" or "classic"
    time_limit: float
    memory_limit: int  # MiB
    trusted: bool
    sandbox: tuple[str, ...]  # the layers that held in every game: landlock, seccomp, limits
    version: str
    title: str | None = None


@dataclass(frozen=True)
class Report:
    """The result of a tournament. Entries go best first, the unranked last."""

    conditions: Conditions
    entries: tuple[Entry, ...]
    games: int
    missing_games: int  # above 0 while a run is unfinished
    outcomes: Outcomes
    seat_effects: tuple[float, ...]
    swiss_rounds: "tuple[Round, ...]"
    kept_games: tuple[KeptGame, ...]
    warnings: tuple[str, ...]
