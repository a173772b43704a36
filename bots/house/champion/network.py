"""The value network: from tables to each seat's chance of winning."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mk_tourney.bots import State

from .features import Features, Floats, Tables

_CERTAIN = 60.0  # a score that no other seat's can rival


class Weights(NamedTuple):
    """Every seat goes through the same layers, so one network serves any number of seats."""

    town: Floats  # describes one seat
    own: Floats  # sets that description ...
    table: Floats  # ... against the average of all seats
    bias: Floats
    deep: Floats
    deep_bias: Floats
    score: Floats


class Pass(NamedTuple):
    """The layers' outputs for some tables, each [unit, seat * table]."""

    inputs: Floats
    towns: Floats
    average: Floats  # [unit, table]
    standing: Floats
    deep: Floats
    scores: Floats  # [seat, table]; their softmax is the chance of winning


class Network:
    def __init__(self, weights: Weights, features: Features) -> None:
        self.weights = weights
        self.features = features

    def run(self, tables: Tables, me: int | NDArray[np.intp]) -> Pass:
        count, seats, _ = tables.shape
        weights = self.weights
        by_seat, has_won = self.features(tables, me)
        inputs = by_seat.reshape(-1, seats * count)
        towns = _rectify(weights.town @ inputs)
        average = towns.reshape(-1, seats, count).sum(axis=1) / np.float32(seats)
        standing = weights.own @ towns
        standing.reshape(-1, seats, count)[:] += (weights.table @ average + weights.bias)[:, None]
        deep = weights.deep @ _rectify(standing)
        deep += weights.deep_bias
        scores = (weights.score @ _rectify(deep)).reshape(seats, count)
        return Pass(inputs, towns, average, standing, deep, scores + _CERTAIN * has_won)

    def chances(self, tables: Tables, me: int | NDArray[np.intp]) -> NDArray[np.float64]:
        """Return each seat's chance of winning, as [seat, table]."""
        return softmax(self.run(tables, me).scores)


def softmax(scores: Floats) -> NDArray[np.float64]:
    # In double precision, so that a better move still shows in a game that is all but decided.
    odds = np.exp(scores - scores.max(axis=0), dtype=np.float64)
    chances: NDArray[np.float64] = odds / odds.sum(axis=0)
    return chances


def network_for(state: State) -> Network:
    if state.rules.expansions:
        return load("expansions")
    return load("two_seats" if state.players == 2 else "more_seats")


@cache
def load(name: str, folder: Path = Path(__file__).parent) -> Network:
    """Return a network in double precision: in single, moves would vary with the processor."""
    with np.load(folder / f"{name}.npz", allow_pickle=False) as stored:
        weights = Weights(*(stored[layer].astype(np.float64) for layer in Weights._fields))
    return Network(weights, Features(name == "expansions", np.float64))


def _rectify(units: Floats) -> Floats:
    return np.maximum(units, 0, out=units)
