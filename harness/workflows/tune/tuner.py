"""The three steps of a tuning, each with its share of the budget."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from mk_tourney.harness.analysis.tuning import Comparison, Generation, Sweep, Tuning
from mk_tourney.harness.formats.format import seeded_rng
from mk_tourney.harness.records.parameter import Parameter, Values
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.workflows.tune import space
from mk_tourney.harness.workflows.tune.search import POPULATION, Search
from mk_tourney.harness.workflows.tune.trials import Result, Trials, lead_of

SEARCH, SWEEPS, COMPARISON = 0.6, 0.28, 0.12  # shares of the budget
_GENERATIONS = 40, 10  # as a rule; and at least, where each would otherwise have too few blocks
_FEW_BLOCKS = 15
_MOST_BLOCKS = 20_000  # of one variant at a time


@dataclass(frozen=True)
class Budget:
    seconds: float = math.inf
    games: float = math.inf

    def share_of(self, seconds: float, games: int) -> float:
        return max(seconds / self.seconds, games / self.games)


class Tuner:
    def __init__(
        self,
        trials: Trials,
        parameters: Sequence[Parameter],
        tuning: Tuning,
        budget: Budget,
        save: Callable[[], None],
        progress: Progress,
    ) -> None:
        self._trials, self._parameters, self._tuning = trials, parameters, tuning
        self._budget, self._save, self._progress = budget, save, progress
        self._started = time.monotonic(), 0
        self._doing = ""

    def finish(self) -> None:
        """Take the steps that are still to be taken."""
        tuning = self._tuning
        self._search()
        for parameter in self._parameters[len(tuning.sweeps) :]:
            tuning.sweeps.append(sweep := self._sweep(parameter))
            tuning.best[parameter.name] = sweep.best
            self._save()
        if tuning.comparison is None:
            tuning.comparison = self._compare()
            self._save()

    def _search(self) -> None:
        tuning, parameters = self._tuning, self._parameters
        seed = seeded_rng(tuning.seed, "optimiser").getrandbits(32)
        search, blocks = Search(parameters, seed, tuning.generations), 1
        while (spent := self._budget.share_of(tuning.seconds, tuning.games)) < SEARCH:
            if tuning.generations:
                usual, most = (
                    self._blocks_for(SEARCH / count, POPULATION, spent, tuning.games)
                    for count in _GENERATIONS
                )
                blocks = max(usual, min(most, _FEW_BLOCKS))
            self._begin(f"Searching, {spent / SEARCH:.0%} done{_standing(tuning)}")
            points = search.ask()
            variants = [space.values_at(point, parameters) for point in points]
            results = self._play(variants, blocks, SEARCH - spent)
            seconds, games = self._used()
            tuning.seconds, tuning.games = tuning.seconds + seconds, tuning.games + games
            if results:
                scores = [fmean(game.won - game.luck for game in own) for own in results]
                tuning.generations.append(Generation(points, scores))
                search.tell(tuning.generations[-1])
            tuning.best = search.best
            tuning.sweeps, tuning.comparison = [], None
            self._save()

    def _sweep(self, parameter: Parameter) -> Sweep:
        best = self._tuning.best
        values = space.swept_values(parameter, found := best[parameter.name])
        self._begin(f"Trying {len(values)} values of {parameter.name}")
        variants = [best | {parameter.name: value} for value in values]
        results = dict(zip(values, self._spend(SWEEPS / len(best), variants), strict=True))
        leads = {value: lead_of(own, results[found]) for value, own in results.items()}
        return Sweep(parameter, found, leads, len(results[found]))

    def _compare(self) -> Comparison:
        self._begin("Playing the best values against the defaults, on fresh dice")
        defaults = {parameter.name: parameter.default for parameter in self._parameters}
        tuned, plain = self._spend(COMPARISON, [self._tuning.best, defaults])
        win_rates = fmean(game.won for game in tuned), fmean(game.won for game in plain)
        return Comparison(lead_of(tuned, plain), win_rates, len(tuned))

    def _spend(self, share: float, variants: Sequence[Values]) -> list[list[Result]]:
        """Play one block, and then ever more until a share of the budget is used."""
        totals: list[list[Result]] = [[] for _ in variants]
        blocks, most = 1, _MOST_BLOCKS * self._trials.settings.players
        while results := self._play(variants, blocks, share if totals[0] else math.inf):
            for total, more in zip(totals, results, strict=True):
                total += more
            seconds, games = self._used()
            if (spent := self._budget.share_of(seconds, games)) >= 0.95 * share or len(
                totals[0]
            ) >= 10 * most:
                break
            blocks = min(
                8 * blocks, self._blocks_for((share - spent) / 2, len(variants), spent, games)
            )
        return totals

    def _blocks_for(self, share: float, variants: int, spent: float, games: int) -> int:
        """Return how many blocks each can play in a share, if so many games have cost `spent`."""
        blocks = share / spent * games / variants / self._trials.settings.players
        return min(max(1, round(blocks)), _MOST_BLOCKS)

    def _play(
        self, variants: Sequence[Values], blocks: int, share: float
    ) -> list[list[Result]] | None:
        """Only the clock breaks it off: with a budget in games, one seed gives one result."""

        def go_on() -> bool:
            self._progress.status(f"{self._doing}: {self._trials.games:,} games in all.")
            return self._used()[0] / self._budget.seconds < share

        first, self._tuning.blocks = self._tuning.blocks, self._tuning.blocks + blocks
        return self._trials.play(variants, range(first, first + blocks), go_on)

    def _begin(self, doing: str) -> None:
        self._doing, self._started = doing, (time.monotonic(), self._trials.games)

    def _used(self) -> tuple[float, int]:
        return time.monotonic() - self._started[0], self._trials.games - self._started[1]


def _standing(tuning: Tuning) -> str:
    scores = [score for generation in tuning.generations[-3:] for score in generation.scores]
    return f", and the latest variants win {fmean(scores):.0%}" if scores else ""
