"""Plays seat-swapped pairs of games between two bots until the sequential test has a verdict."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from mk_tourney.engine import Rules
from mk_tourney.harness.discipline import SEVERE_FAULTS_TO_DISQUALIFY
from mk_tourney.harness.errors import TourneyError
from mk_tourney.harness.formats.duel import DuelTest
from mk_tourney.harness.play.pool import WorkerPool
from mk_tourney.harness.play.work import (
    BATCH_GAMES,
    MILD_FAULTS,
    Batch,
    BotSpec,
    GameRow,
    Limits,
    Task,
    secret_key,
)
from mk_tourney.harness.report import Fault

_FIRST_BATCH = 20  # games; batches then grow, so that a lopsided duel wastes little
_SLOW_BATCH = 8


@dataclass
class Duel:
    """The two bots must have different names. Only games up to the verdict count."""

    bots: tuple[BotSpec, BotSpec]
    rules: Rules
    seed: str
    test: DuelTest
    faults: Counter[str] = field(default_factory=Counter)
    first_faults: dict[str, Fault] = field(default_factory=dict)
    _severe: Counter[str] = field(default_factory=Counter)
    _played: dict[int, tuple[GameRow, list[Fault]]] = field(default_factory=dict)  # not yet scored

    def play(self, limits: Limits, workers: int, show: Callable[[], None]) -> None:
        """Play to a verdict, calling `show` whenever the estimate has moved."""
        key, tasks = secret_key(self.seed, "duel"), itertools.count()
        unplayed: list[int] = []
        issued, solitary = 0, frozenset[str]()
        in_flight: dict[int, list[int]] = {}
        with contextlib.closing(WorkerPool(workers, limits)) as pool:
            while self.test.verdict is None:
                while len(in_flight) < workers:
                    size = min(BATCH_GAMES, max(_FIRST_BATCH, issued // 4))
                    size = _SLOW_BATCH if solitary else size
                    if not unplayed:
                        unplayed, issued = list(range(issued, issued + size)), issued + size
                    numbers, unplayed = unplayed[:size], unplayed[size:]
                    batch = Batch(self.bots, self.rules, key, numbers, shared_dice=True)
                    task = Task(next(tasks), (batch,), solitary)
                    in_flight[task.number] = numbers
                    pool.submit(task)
                for outcome in pool.collect():
                    (result,) = outcome.results
                    solitary |= outcome.solitary
                    unplayed = sorted(unplayed + in_flight.pop(outcome.number)[len(result.rows) :])
                    for row in itertools.starmap(GameRow, result.rows):
                        self._played[row.number] = row, result.faults.get(row.number, [])
                self._score_in_order()
                show()

    def _score_in_order(self) -> None:
        while self.test.verdict is None:
            pair = self.test.games, self.test.games + 1
            if not all(number in self._played for number in pair):
                return
            self.test.add_pair(sum(self._score(*self._played.pop(number)) for number in pair) / 2)

    def _score(self, row: GameRow, faults: list[Fault]) -> float:
        for fault in faults:
            name = self.bots[int(row.seating[fault.seat])].name
            self.faults[name] += 1
            self.first_faults.setdefault(name, fault)
            self._severe[name] += fault.kind not in MILD_FAULTS
            if self._severe[name] >= SEVERE_FAULTS_TO_DISQUALIFY:
                raise TourneyError(
                    f"{name} overran a limit or crashed in {self._severe[name]} games, which "
                    f"disqualifies it: {fault.message}. `mk-tourney check` shows more."
                )
        return 0.5 if row.winning_bot is None else float(row.winning_bot == 0)
