"""Plays the games that the store lacks, and stores them as they come back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.games import BATCH_GAMES, Batch, Match, secret_key
from mk_tourney.harness.schedule.dispatcher import Dispatcher, Job
from mk_tourney.harness.schedule.forfeits import ForfeitCounter
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.logs import BotLogs

KEPT_GAMES_A_TABLE = 2


@dataclass
class MissingGames:
    settings: Settings
    bots: Mapping[str, Entry]
    store: Store
    dispatcher: Dispatcher
    logs: BotLogs
    progress: Progress

    def play(self, matches: Iterable[tuple[int, Match]], forfeits: ForfeitCounter) -> None:
        """Each match comes with its index in the schedule."""
        unfinished, missing = {}, 0
        for index, match in matches:
            stored = self.store.count(match)
            self.progress.skip(stored)
            if stored < len(match.numbers):
                unfinished[index] = match
                missing += len(match.numbers) - stored
        for played, task in self.dispatcher.play(self._jobs(unfinished), missing, forfeits):
            results = [(unfinished[job.match], result) for job, result in played]
            self.store.add(results, task.layers, self.settings.limits)
            self.logs.append(task.logs)
            self.progress.advance(sum(len(result.rows) for result in task.results))
            if not self.settings.trusted:
                self.progress.warn_of_sandbox(task.layers)

    def _jobs(self, matches: Mapping[int, Match]) -> Iterator[Job]:
        for index, match in matches.items():
            bots = tuple(self.bots[name] for name in match.names)
            key = secret_key(self.settings.seed, match.label)
            for start in range(0, len(match.numbers), BATCH_GAMES):
                span = match._replace(numbers=match.numbers[start : start + BATCH_GAMES])
                if numbers := self.store.missing(span):
                    yield Job(
                        index, Batch(bots, self.settings.rules, key, numbers, KEPT_GAMES_A_TABLE)
                    )
