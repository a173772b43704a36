"""Plays the games that the store lacks, and stores them as they come back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mk_tourney.engine import Action
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.games import BATCH_GAMES, Batch, Match, secret_key
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.referee.pricing import evaluator_for, price
from mk_tourney.harness.schedule.dispatcher import Dispatcher, Job
from mk_tourney.harness.schedule.forfeits import ForfeitCounter
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.file import damaged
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
        """Most games are stored without their moves, so they must be played again to be priced.

        A forfeited game has its moves, and has been counted against its bot, so it stays.
        """
        unpriced = []
        for match in matches:
            numbers = set(self.store.unpriced(match, self._evaluator))
            if forfeited := numbers & {game.number for game in self.store.forfeited_games(match)}:
                luck = {number: self._price_stored(match, number) for number in forfeited}
                self.store.add_luck(match, self._evaluator, luck)
            unpriced += [(match, number) for number in numbers - forfeited]
        if again := self.store.forget_games(unpriced):
            self.progress.say(f"Playing {counted(again, 'game')} again, to price the luck.")

    def _price_stored(self, match: Match, number: int) -> tuple[float, ...]:
        game = self.store.game(match.label, number)
        if game is None:
            raise damaged(self.store.file, "a forfeited game has no moves")
        moves = map(Action.parse, game.moves)
        return price(self._evaluator, len(match.names), self.settings.rules, moves)

    def _jobs(self, matches: Mapping[int, Match]) -> Iterator[Job]:
        rules, evaluator = self.settings.rules, self._evaluator
        for index, match in matches.items():
            bots = tuple(self.bots[name] for name in match.names)
            key = secret_key(self.settings.seed, match.label)
            for start in range(0, len(match.numbers), BATCH_GAMES):
                span = match._replace(numbers=match.numbers[start : start + BATCH_GAMES])
                if numbers := self.store.missing(span):
                    batch = Batch(
                        bots, rules, key, numbers, KEPT_GAMES_A_TABLE, evaluator=evaluator
                    )
                    yield Job(index, batch)
