"""Sum the evidence of all games about the parameters: a skill a bot, then an effect a seat."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mk_tourney.harness.ratings._games import Floats, Games
from mk_tourney.harness.ratings._win_chance import derivatives

_CHUNK = 512  # entries at a time: the quadrature's arrays then stay in the processor's cache


def evidence(games: Games, parameters: Floats) -> tuple[Floats, Floats]:
    """Return the gradient and the negative Hessian of the log likelihood."""
    bots, size = len(games.names), len(parameters)
    strength = parameters[games.seating] + parameters[bots:, np.newaxis]
    pull, ties = _seat_terms(games, strength)

    gradient = np.zeros(size)
    for seat, seated in enumerate(games.seating):
        gradient[:bots] += np.bincount(seated, pull[seat], bots)
        gradient[bots + seat] = pull[seat].sum()

    # A tie of weight w adds w * u * u', where u is +1 at the bot and seat on one side and -1 at
    # those on the other. Fill one triangle's worth, then add the transpose.
    half = np.zeros((size, size))
    diagonal = np.zeros(size)
    for (left, right), weight in ties.items():
        np.subtract.at(half.reshape(-1), games.seating[left] * size + games.seating[right], weight)
        on_left = np.bincount(games.seating[left], weight, bots)
        on_right = np.bincount(games.seating[right], weight, bots)
        diagonal[:bots] += on_left + on_right
        half[:bots, bots + left] += on_left - on_right
        half[:bots, bots + right] -= on_left - on_right
        half[bots + left, bots + right] -= weight.sum()
        diagonal[[bots + left, bots + right]] += weight.sum()
    information = half + half.T
    information[np.diag_indices(size)] += diagonal
    return gradient, information


def _seat_terms(games: Games, strength: Floats) -> tuple[Floats, dict[tuple[int, int], Floats]]:
    """For each entry: the pull on each seat's strength, and how firmly each two seats are tied.

    Only differences of strength matter, so the ties are the whole Hessian.
    """
    pull = np.empty_like(strength)
    ties = {pair: np.empty(len(games.count)) for pair in combinations(range(games.seats), 2)}
    for winner, chunk in _chunks(games):
        losers = [seat for seat in range(games.seats) if seat != winner]
        gradient, information = derivatives(strength[winner, chunk] - strength[losers, chunk])
        pull[winner, chunk] = gradient.sum(axis=0)
        pull[losers, chunk] = -gradient
        for loser, weight in zip(losers, information.sum(axis=1), strict=True):
            ties[min(winner, loser), max(winner, loser)][chunk] = weight
        for left, right in combinations(range(len(losers)), 2):
            ties[losers[left], losers[right]][chunk] = -information[left, right]
    for terms in (pull, *ties.values()):
        terms *= games.count
    return pull, ties


def _chunks(games: Games) -> Iterator[tuple[int, slice]]:
    """Runs of entries that share a winning seat."""
    bounds = np.searchsorted(games.winner, np.arange(games.seats + 1)).tolist()
    for winner in range(games.seats):
        end = bounds[winner + 1]
        for start in range(bounds[winner], end, _CHUNK):
            yield winner, slice(start, min(start + _CHUNK, end))
