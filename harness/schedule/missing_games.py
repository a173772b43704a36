"""Plays the games that the store lacks, and stores them as they come back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mk_tourney.engine import Action
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.games import BATCH_GAMES, Batch, Match
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.referee.pricing import evaluator_for, price
from mk_tourney.harness.schedule.dispatcher import Dispatcher, Job
from mk_tourney.harness.schedule.forfeits import ForfeitCounter
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.schedule.schedule import table_key
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.logs import BotLogs


@dataclass
class MissingGames:
    settings: Settings
    bots: Mapping[str, Entry]
    store: Store
    dispatcher: Dispatcher
    logs: BotLogs
    progress: Progress

    def play(self, matches: Sequence[tuple[int, Match]], forfeits: ForfeitCounter) -> None:
        """Each match comes with its index in the schedule."""
        if self._evaluator:
            self._catch_up_on_luck(match for _, match in matches)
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

    @cached_property
    def _evaluator(self) -> str:
        if self.settings.rating != "luck":
            return ""
        return evaluator_for(self.settings.players, self.settings.rules, "--rating batch")

    def _catch_up_on_luck(self, matches: Iterable[Match]) -> None:
        """Price the stored games, as far as they have their moves."""
        without_moves = 0
        for match in matches:
            luck = {}
            for number in self.store.unpriced(match, self._evaluator):
                if game := self.store.game(match.label, number):
                    moves = map(Action.parse, game.moves)
                    luck[number] = price(
                        self._evaluator, len(match.names), self.settings.rules, moves
                    )
                else:
                    without_moves += 1
            if luck:
                self.store.add_luck(match, self._evaluator, luck)
        if without_moves:
            self.progress.warn(
                f"version 0.1 stored {counted(without_moves, 'game')} without moves, so their luck "
                "is left in. A run into another --out prices every game."
            )

    def _jobs(self, matches: Mapping[int, Match]) -> Iterator[Job]:
        rules, evaluator = self.settings.rules, self._evaluator
        for index, match in matches.items():
            bots = tuple(self.bots[name] for name in match.names)
            key = table_key(self.settings, match.label)
            for start in range(0, len(match.numbers), BATCH_GAMES):
                span = match._replace(numbers=match.numbers[start : start + BATCH_GAMES])
                if numbers := self.store.missing(span):
                    batch = Batch(bots, rules, key, numbers, evaluator=evaluator)
                    yield Job(index, batch)
