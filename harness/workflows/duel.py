"""Plays seat-swapped pairs of games between two bots until the sequential test has a verdict."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mk_tourney.harness.analysis.sprt import DuelTest
from mk_tourney.harness.executors.choice import executor_for
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.faults import Forfeit
from mk_tourney.harness.records.games import BATCH_GAMES, Batch, GameRow, secret_key
from mk_tourney.harness.schedule.dispatcher import Dispatcher, Job
from mk_tourney.harness.schedule.forfeits import SEVERE_FAULTS_TO_DISQUALIFY
from mk_tourney.harness.settings.model import Settings

_FIRST_BATCH = 20  # games; batches then grow, so that a lopsided duel wastes little


@dataclass
class Duel:
    """The two bots must have different names. Only games up to the verdict count."""

    bots: tuple[Entry, Entry]
    settings: Settings
    test: DuelTest
    faults: Counter[str] = field(default_factory=Counter)
    first_faults: dict[str, Forfeit] = field(default_factory=dict)
    _severe: Counter[str] = field(default_factory=Counter)
    _played: dict[int, tuple[GameRow, list[Forfeit]]] = field(default_factory=dict)

    def play(self, show: Callable[[], None]) -> None:
        """Play to a verdict, calling `show` whenever the estimate has moved."""
        settings = self.settings
        executor = executor_for(settings.limits, settings.workers, settings.scheduler)
        with contextlib.closing(executor):
            for finished in Dispatcher(executor).play(self._jobs()):
                for result in finished.task.results:
                    for row in itertools.starmap(GameRow, result.rows):
                        self._played[row.number] = row, result.forfeits.get(row.number, [])
                self._score_in_order()
                show()
                if self.test.verdict:
                    return

    def _jobs(self) -> Iterator[Job]:
        key, numbers = secret_key(self.settings.seed, "duel"), range(0)
        while True:
            size = min(BATCH_GAMES, max(_FIRST_BATCH, numbers.stop // 4))
            numbers = range(numbers.stop, numbers.stop + size)
            yield Job(0, Batch(self.bots, self.settings.rules, key, numbers, shared_dice=True))

    def _score_in_order(self) -> None:
        while self.test.verdict is None:
            pair = self.test.games, self.test.games + 1
            if not all(number in self._played for number in pair):
                return
            self.test.add_pair(sum(self._score(*self._played.pop(number)) for number in pair) / 2)

    def _score(self, row: GameRow, faults: list[Forfeit]) -> float:
        for forfeit in faults:
            name = self.bots[int(row.seating[forfeit.seat])].name
            self.faults[name] += 1
            self.first_faults.setdefault(name, forfeit)
            self._severe[name] += forfeit.kind.is_severe
            if self._severe[name] >= SEVERE_FAULTS_TO_DISQUALIFY:
                raise TourneyError(
                    f"{name} overran a limit or crashed in {self._severe[name]} games, which "
                    f"disqualifies it: {forfeit.message}. `mk-tourney check` shows more."
                )
        return 0.5 if row.winning_bot is None else float(row.winning_bot == 0)
