"""Gradient descent for the champion's network."""

import numpy as np

from mk_tourney.bots.house.champion.features import Floats
from mk_tourney.bots.house.champion.network import Network, Weights, softmax
from training.selfplay import Lesson

MOMENTUM = 0.9
MEMORY = 0.99  # of the gradients' sizes and directions
REFRESH = 20  # steps between two looks at those directions
DECAY = 0.01


def random_weights(inputs: int, layers: tuple[int, int, int], rng: np.random.Generator) -> Weights:
    def layer(units: int, sources: int, gain: float) -> Floats:
        return rng.normal(0, gain / sources**0.5, (units, sources)).astype(np.float32)

    towns, standing, deep = layers
    return Weights(
        town=layer(towns, inputs, 1),
        own=layer(standing, towns, 1),
        table=layer(standing, towns, 1),
        bias=layer(standing, 1, 0),
        deep=layer(deep, standing, 1),
        deep_bias=layer(deep, 1, 0),
        score=layer(1, deep, 0.1),
    )


def gradient(network: Network, lesson: Lesson) -> Weights:
    """Return the gradient of the mean cross-entropy between chances and targets."""
    weights = network.weights
    seats, count = lesson.targets.shape
    seen = network.run(lesson.tables, lesson.me)
    score = ((softmax(seen.scores) - lesson.targets) / count).astype(np.float32).reshape(1, -1)
    deep = weights.score.T * score * (seen.deep > 0)
    standing = weights.deep.T @ deep
    standing *= seen.standing > 0
    shared = standing.reshape(-1, seats, count).sum(axis=1)
    towns = weights.own.T @ standing
    towns.reshape(-1, seats, count)[:] += (weights.table.T @ shared / seats)[:, None]
    towns *= seen.towns > 0
    return Weights(
        town=towns @ seen.inputs.T,
        own=standing @ seen.towns.T,
        table=shared @ seen.average.T,
        bias=shared.sum(axis=1, keepdims=True),
        deep=deep @ seen.standing.T,
        deep_bias=deep.sum(axis=1, keepdims=True),
        score=score @ seen.deep.T,
    )


class Soap:
    """Adam along the main axes of one matrix's gradients (Vyas et al., arXiv:2409.11321)."""

    def __init__(self, matrix: Floats) -> None:
        rows, columns = matrix.shape
        self._matrix = matrix
        self._steps = 0
        self._mean = np.zeros_like(matrix)
        self._square = np.zeros_like(matrix)
        self._row_spread = np.zeros((rows, rows), np.float32)
        self._column_spread = np.zeros((columns, columns), np.float32)
        self._row_axes = np.eye(rows, dtype=np.float32)
        self._column_axes = np.eye(columns, dtype=np.float32)

    def step(self, slope: Floats, rate: float) -> None:
        """Move the matrix, in place, against its gradient."""
        self._row_spread += (1 - MEMORY) * (slope @ slope.T - self._row_spread)
        self._column_spread += (1 - MEMORY) * (slope.T @ slope - self._column_spread)
        if self._steps % REFRESH == 0:
            self._row_axes = _main_axes(self._row_spread)
            self._column_axes = _main_axes(self._column_spread)
        self._steps += 1
        left, right = self._row_axes, self._column_axes
        self._mean += (1 - MOMENTUM) * (slope - self._mean)
        self._square += (1 - MEMORY) * ((left.T @ slope @ right) ** 2 + 1e-20 - self._square)
        size = np.sqrt(self._square / (1 - MEMORY**self._steps)) + 1e-8
        move = (left.T @ self._mean @ right / size).clip(-1, 1)
        self._matrix -= rate * (left @ move @ right.T + DECAY * self._matrix)


def _main_axes(spread: Floats) -> Floats:
    return np.linalg.eigh(spread.astype(np.float64))[1].astype(np.float32)
