"""The value network: from a survey to a score a seat, whose softmax is the chance of winning."""

from array import array
from collections.abc import Sequence

import numpy as np

import mk_tourney.bots.evaluator.features as features
import mk_tourney.bots.evaluator.layers as layers
import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.survey as survey
from mk_tourney.bots.evaluator.features import Features
from mk_tourney.bots.evaluator.layers import zeros
from mk_tourney.bots.evaluator.weights import Floats, Weights
from mk_tourney.engine.game_setup import Setup
from mk_tourney.engine.items import ITEM_IDS, ITEM_NUMBERS

_CERTAIN = 60.0  # a score that no other seat's can rival
_NO_FLOOR = float("-inf")


class FirstLayer:
    """Each seat's last inputs, and their sums. The next table differs little, so it starts here."""

    def __init__(self) -> None:
        if not bits.COMPILED:  # C arrays are already there, and zero
            self.inputs: list[list[float]] = [zeros(layers.MOST_UNITS) for _ in range(5)]
            self.sums: list[list[float]] = [zeros(layers.MOST_UNITS) for _ in range(5)]


class Network:
    """Every seat goes through the same layers, so one network serves any number of seats.

    `me` is the seat that is known to play by this network, or -1 if none is.
    """

    def __init__(self, weights: Weights, items: Sequence[str]) -> None:
        self.features: Features = Features(items)
        self.items: int = sum([bits.bit(ITEM_NUMBERS[item]) for item in items])
        weights.check(self.features.size)
        self.town: layers.Matrix = _by_source(weights.town)
        self.own: layers.Matrix = _by_source(weights.own)
        self.table: layers.Matrix = _by_source(weights.table)
        self.deep: layers.Matrix = _by_source(weights.deep)
        self.bias: list[float] = _padded(weights.bias)
        self.deep_bias: list[float] = _padded(weights.deep_bias)
        self.score: list[float] = _padded(weights.score)

    def scores(self, rows: bytes, seats: int, me: int) -> list[list[float]]:
        """Return each seat's score at each table of a survey."""
        if not 2 <= seats <= codes.MAX_SEATS or len(rows) % (seats * survey.WIDTH):
            raise ValueError(f"this is no survey of {seats} seats")
        if not bits.COMPILED:
            out = zeros(seats)
        copied, first, found = bytearray(rows), FirstLayer(), []
        for start in range(0, len(rows), seats * survey.WIDTH):
            self.run(copied, start, seats, me, first, out)
            found.append([out[seat] for seat in range(seats)])
        return found

    def require(self, setup: Setup) -> None:
        unknown = (setup.kinds | setup.landmarks) & ~self.items
        if unknown:
            item = ITEM_IDS[bits.lowest(unknown)]
            raise ValueError(f"the evaluator was not trained on {item}, which this game has")

    def run(
        self, rows: bytearray, start: int, seats: int, me: int, first: FirstLayer, out: list[float]
    ) -> None:
        if not bits.COMPILED:  # C arrays are already there
            inputs = zeros(layers.MOST_UNITS)
            average = zeros(layers.MOST_UNITS)
            shared = zeros(layers.MOST_UNITS)
            standing = zeros(layers.MOST_UNITS)
            deep = zeros(layers.MOST_UNITS)
            towns = [zeros(layers.MOST_UNITS) for _ in range(seats)]
        size, units = self.features.size, self.town.shape[1]
        for unit in range(units):
            average[unit] = 0.0
        share = 1.0 / seats
        for seat in range(seats):
            self.features.write(rows, start + seat * survey.WIDTH, seats, seat == me, inputs)
            for at in range(size):  # leaves the changes in `inputs`
                first.inputs[seat][at], inputs[at] = inputs[at], inputs[at] - first.inputs[seat][at]
            layers.forward(self.town, inputs, first.sums[seat], _NO_FLOOR, first.sums[seat])
            for unit in range(units):
                towns[seat][unit] = max(first.sums[seat][unit], 0.0)
                average[unit] += share * towns[seat][unit]
        layers.forward(self.table, average, self.bias, _NO_FLOOR, shared)
        for seat in range(seats):
            layers.forward(self.own, towns[seat], shared, 0.0, standing)
            layers.forward(self.deep, standing, self.deep_bias, 0.0, deep)
            score = _CERTAIN if features.is_sure_to_win(rows, start + seat * survey.WIDTH) else 0.0
            for unit in range(self.deep.shape[1]):
                score += self.score[unit] * deep[unit]
            out[seat] = score

    def inputs(self, rows: bytes, seats: int, me: int) -> bytes:
        """Return the inputs for each row of a survey as C floats, for training."""
        if not bits.COMPILED:
            out = zeros(layers.MOST_UNITS)
        size, count, copied = self.features.size, len(rows) // survey.WIDTH, bytearray(rows)
        found = array("f", bytes(4 * size * count))
        floats = found
        for row in range(count):
            self.features.write(copied, row * survey.WIDTH, seats, row % seats == me, out)
            for at in range(size):
                floats[row * size + at] = out[at]
        return found.tobytes()


def _by_source(matrix: Floats) -> layers.Matrix:
    """Return a layer in double precision, so that both builds choose the same moves."""
    room = np.empty(matrix.size + 8)
    start = -room.ctypes.data % 64 // 8  # rows that start on a cache line are read faster
    aligned = room[start : start + matrix.size].reshape(matrix.T.shape)
    aligned[:] = matrix.T
    return aligned


def _padded(vector: Floats) -> list[float]:
    numbers: list[float] = vector.ravel().tolist()
    return numbers + zeros(layers.MOST_UNITS - len(numbers))
