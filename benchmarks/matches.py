"""Plays one bot against chosen opponents under the tournament's referee, on all cores."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import NamedTuple

from mk_tourney.engine import Rules
from mk_tourney.harness.records.games import Batch, BatchResult, GameRow, secret_key
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.referee.arena import Arena
from mk_tourney.harness.workflows.discovery import Finder

_LIMITS = Limits(trusted=True)
_GAMES_A_BATCH = 60


class Score(NamedTuple):
    """Of the first bot at the table."""

    games: int
    wins: int
    seconds: float  # of its CPU time
    unfinished: int  # games that reached the turn limit
    faults: int

    @property
    def share(self) -> float:
        return self.wins / self.games

    def __str__(self) -> str:
        margin = 1.96 * (self.share * (1 - self.share) / self.games) ** 0.5
        return f"{self.share:.1%} ±{100 * margin:.1f}"


class Matches:
    def __init__(self, finder: Finder, pool: ProcessPoolExecutor) -> None:
        self._spec = cache(finder.one)
        self._pool = pool

    def play(
        self, bots: Sequence[str], games: int, rules: Rules, keep_moves: bool = False
    ) -> Iterator[BatchResult]:
        """Seats rotate. The dice depend on the number of games, and not on the bots."""
        table = [dataclasses.replace(self._spec(bot), name=str(at)) for at, bot in enumerate(bots)]
        key = secret_key(games, rules.to_dict())
        spans = [range(games)[at : at + _GAMES_A_BATCH] for at in range(0, games, _GAMES_A_BATCH)]
        kept = games if keep_moves else 0
        batches = [Batch(tuple(table), rules, key, span, kept) for span in spans]
        return self._pool.map(_play, batches)

    def score(self, bots: Sequence[str], games: int, rules: Rules | None = None) -> Score:
        wins = unfinished = faults = 0
        seconds = 0.0
        for result in self.play(bots, games, rules or Rules()):
            faults += len(result.forfeits)
            for row in itertools.starmap(GameRow, result.rows):
                wins += row.winning_bot == 0
                unfinished += row.winner is None
                seconds += row.first_bots_seconds
        return Score(games, wins, seconds, unfinished, faults)


def finder() -> Finder:
    return Finder(_LIMITS)


@cache
def _arena() -> Arena:
    return Arena(_LIMITS)


def _play(batch: Batch) -> BatchResult:
    return _arena().play(batch)
