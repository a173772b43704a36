"""The fit's gradient and curvature, against differences of a likelihood that shares no code."""

from statistics import NormalDist

import numpy as np
import pytest

from mk_tourney.harness.ratings._games import decided_games
from mk_tourney.harness.ratings._likelihood import evidence

LUCK = np.linspace(-8, 8, 801)


def log_likelihood(outcomes, names, parameters):
    cdf, total = np.vectorize(NormalDist().cdf), 0.0
    for (seating, winner), games in outcomes.items():
        strength = parameters[[names.index(name) for name in seating]] + parameters[len(names) :]
        leads = strength[winner] - np.delete(strength, winner)
        beats_all = cdf(LUCK + leads[:, None]).prod(axis=0)
        total += games * np.log(np.average(beats_all, weights=np.exp(-(LUCK**2) / 2)))
    return total


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_the_evidence_is_the_likelihoods_slope_and_curvature(seats):
    rng, names = np.random.default_rng(seats), list("abcdef")
    outcomes = {
        (tuple(rng.permutation(names)[:seats].tolist()), int(rng.integers(seats))): 1 + at
        for at in range(8)
    }
    games, at = decided_games(names, outcomes), rng.normal(0, 0.7, len(names) + seats)
    gradient, information = evidence(games, at)
    for index, step in enumerate(0.02 * np.eye(len(at))):
        ahead, behind = (log_likelihood(outcomes, names, at + way * step) for way in (1, -1))
        assert gradient[index] == pytest.approx((ahead - behind) / 0.04, abs=2e-3)
        bend = (evidence(games, at - step)[0] - evidence(games, at + step)[0]) / 0.04
        assert information[index] == pytest.approx(bend, abs=5e-3)
