"""The optimiser: CMA-ES, which learns from many noisy trials and trusts no single one."""

from collections.abc import Sequence

import numpy as np
from cmaes import CMA

from mk_tourney.harness.analysis.tuning import Generation
from mk_tourney.harness.records.parameter import Parameter
from mk_tourney.harness.workflows.tune import space

POPULATION = 16
_FIRST_STEP = 0.3  # of each range


class Search:
    def __init__(
        self, parameters: Sequence[Parameter], seed: int, past: Sequence[Generation] = ()
    ) -> None:
        self._parameters = parameters
        self._means = [np.array(space.default_point(parameters))]
        self._optimiser = CMA(
            self._means[0].copy(), _FIRST_STEP, seed=seed, population_size=POPULATION
        )
        for generation in past:
            self.ask()  # to draw the numbers that an unbroken search would
            self.tell(generation)

    def ask(self) -> list[list[float]]:
        return [self._optimiser.ask().tolist() for _ in range(POPULATION)]

    def tell(self, generation: Generation) -> None:
        pairs = zip(generation.points, generation.scores, strict=True)
        self._optimiser.tell([(np.array(point), -score) for point, score in pairs])
        self._means.append(self._optimiser.mean.copy())

    @property
    def best(self) -> dict[str, str]:
        """Noise keeps the optimiser wandering, so its latest places are averaged."""
        latest = self._means[2 * len(self._means) // 3 :]
        return space.values_at(
            np.mean(list(map(space.mirrored, latest)), axis=0).tolist(), self._parameters
        )
