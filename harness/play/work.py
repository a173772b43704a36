"""The units of work that go to workers, and what comes back."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from mk_tourney.bots.bot import DEFAULT_TIME_LIMIT
from mk_tourney.engine import Rules, State
from mk_tourney.harness.report import Fault
from mk_tourney.harness.sources import BotSource

BATCH_GAMES = 240  # a whole number of seat rotations at every table size
DEFAULT_MEMORY_LIMIT = 1024  # MiB
LOAD_LIMIT = 10.0  # seconds
BLOCKED_LIMIT = 3.0  # seconds a game
MAX_THREADS = 64
LOG_LIMIT = 256 * 1024  # bytes a bot

# These cost a bot one game and nothing else. Any other kind of fault also costs it its host.
MILD_FAULTS = ("exception", "illegal", "wrong_type")


@dataclass(frozen=True)
class Limits:
    """How bots are held."""

    time: float = DEFAULT_TIME_LIMIT
    memory: int = DEFAULT_MEMORY_LIMIT
    trusted: bool = False
    require_sandbox: bool = False


@dataclass(frozen=True)
class BotSpec:
    """A bot that has loaded once, and all that a worker needs to load it again."""

    name: str
    description: str
    fingerprint: str
    source: BotSource
    name_in_source: str  # differs from `name` only where two bots of one name must meet
    # Where each of its own methods is defined, as a traceback would say it.
    methods: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Batch:
    """Games at one table. Their results depend on these fields alone."""

    bots: tuple[BotSpec, ...]
    rules: Rules
    key: bytes  # secret: the seating, the dice and the bots' random numbers derive from it
    numbers: Sequence[int]
    keep_moves_below: int = 0  # games with a fault keep their moves too
    shared_dice: bool = False  # among the games of one seat rotation, for duels
    opening: State | None = None  # where the games start, if not at the beginning


class GameRow(NamedTuple):
    """A finished game."""

    number: int
    seating: str  # for each seat, a digit: the bot's index at the table
    winner: int | None  # a seat
    turns: int
    # For each bot at the table: its CPU microseconds (4 bytes, little-endian), then its count of
    # each item in play, in the engine's order.
    details: bytes

    @property
    def winning_bot(self) -> int | None:
        """The winner's index at the table."""
        return None if self.winner is None else int(self.seating[self.winner])

    @property
    def first_bots_seconds(self) -> float:
        return int.from_bytes(self.details[:4], "little") / 1e6


@dataclass
class BatchResult:
    """The games of a batch that were played, which come first in its `numbers`."""

    # Plain tuples in the order of GameRow: they pickle several times faster.
    rows: list[tuple[int, str, int | None, int, bytes]] = field(default_factory=list)
    moves: dict[int, tuple[str, ...]] = field(default_factory=dict)
    faults: dict[int, list[Fault]] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """Batches for one worker, which plays them in order until its time slice ends."""

    number: int
    batches: tuple[Batch, ...]
    solitary: frozenset[str] = frozenset()  # bots known to need their games one at a time

    @property
    def bot_names(self) -> set[str]:
        return {bot.name for batch in self.batches for bot in batch.bots}


@dataclass(frozen=True)
class TaskResult:
    number: int
    results: list[BatchResult]  # for the first batches; the last of them may be unfinished
    solitary: frozenset[str]
    logs: dict[str, bytes]
    layers: tuple[str, ...]  # of the sandbox


class Executor(Protocol):
    """Somewhere to play tasks: local workers, or a cluster."""

    @property
    def capacity(self) -> int:
        """How many tasks it should have at once."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> list[TaskResult]:
        """Wait for results. It may return none, so that the caller reads `capacity` again."""

    def close(self) -> None:
        """Stop at once, leaving no process behind."""


def secret_key(*parts: object) -> bytes:
    """Return a key for `Batch`, from a seed and whatever tells this table from others."""
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=32).digest()
