"""What the networks see of a table: figures from `State.survey`, scaled for learning."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mk_tourney.bots import CARDS, LANDMARKS, State

Floats = NDArray[np.floating[Any]]
Tables = NDArray[np.int8]  # [table, seat, column]

COLUMN = {name: at for at, name in enumerate(State.survey_columns())}
_TOTALS = range(1, 15)
# The chance of each total, with one die and with two.
_ODDS = np.array(
    [
        [(total <= 6) / 6 for total in _TOTALS],
        [max(0, 6 - abs(total - 7)) / 36 for total in _TOTALS],
    ],
    np.float32,
)
_COIN_STEPS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 19, 21, 22, 26, 29, 30, 40, 60)
_FIGURES = (
    *(f"income:{total}" for total in _TOTALS),
    *("coins", "cost_to_win", "landmarks_left", "building", "dice", "passive"),
    *("train_station", "radio_tower"),
)
_DERIVED = 16


def read(survey: bytes, seats: int) -> Tables:
    """Return the bytes of one or more surveys as an array."""
    return np.frombuffer(survey, np.int8).reshape(-1, seats, len(COLUMN))


class Features:
    """Turns tables into one column of inputs for each seat of each table."""

    def __init__(self, expansions: bool, precision: type[np.floating[Any]]) -> None:
        self._precision = precision
        names, lows, highs, scales = zip(*_ramps(expansions), strict=True)
        self.size = len(names) + _DERIVED
        self._columns = np.array([COLUMN[name] for name in (*names, *_FIGURES)])
        self._lows = np.array(lows, np.int8)[:, None]
        self._highs = np.array(highs, np.int8)[:, None]
        self._scales = np.array(scales, np.float32)[:, None]

    def __call__(self, tables: Tables, me: int | NDArray[np.intp]) -> tuple[Floats, Floats]:
        """Return inputs [feature, seat, table], and [seat, table] with 1 for a certain winner.

        `me` is the champion's seat at each table: it knows how it will play, but not the others.
        """
        count, seats, _ = tables.shape
        ramps = len(self._lows)
        raw = tables.transpose(2, 1, 0)[self._columns].reshape(-1, seats * count)
        inputs = np.empty((self.size, seats * count), self._precision)
        inputs[:ramps] = raw[:ramps].clip(self._lows, self._highs) - self._lows
        inputs[:ramps] *= self._scales
        has_won = _derive(raw[ramps:].astype(self._precision), inputs[ramps:-3])
        by_seat = inputs.reshape(-1, seats, count)
        by_seat[-3] = np.arange(seats)[:, None] == me
        by_seat[-2] = seats - 3
        by_seat[-1] = 1
        return by_seat, has_won.reshape(seats, count)


def _ramps(expansions: bool) -> list[tuple[str, int, int, float]]:
    """List the inputs that follow one column between two bounds: (column, low, high, scale)."""
    cards = [card.id for card in CARDS.values() if expansions or not card.expansion]
    marks = [mark.id for mark in LANDMARKS.values() if expansions or not mark.expansion]
    ramps = [(card, 0, 9, 1.0 if CARDS[card].colour == "purple" else 0.5) for card in cards]
    ramps += [(f"market:{card}", 0, 1, 0.5) for card in cards]
    ramps += [(mark, 0, 1, 1.0) for mark in marks]
    ramps += [(f"income:{total}", 0, 40, 0.125) for total in _TOTALS if expansions or total <= 12]
    ramps += [("coins", low, high, 0.5 / (high - low)) for low, high in pairwise(_COIN_STEPS)]
    ramps += [("wait", wait, wait + 1, 1.0) for wait in range(4 if expansions else 3)]
    ramps += [("landmarks_left", left, left + 1, 1.0) for left in range(1, len(marks))]
    ramps += [("building", 0, 1, 1.0), ("extra_turn", 0, 1, 1.0), ("dice", 1, 2, 1.0)]
    ramps += [("passive", 0, 127, 0.08)]
    if expansions:
        ramps += [("invested", 0, 20, 0.25), ("closed:winery", 0, 6, 0.5)]
    else:
        ramps += [(f"market:{c}", 1, 6, 0.2) for c in cards if CARDS[c].colour != "purple"]
    return ramps


def _derive(figures: Floats, out: Floats) -> Floats:
    """Write the inputs that describe the race to the finish, and return who is sure to win it."""
    income = figures[:14]
    coins, cost, left, building, dice, passive, station, radio = figures[14:]
    short = cost - coins
    average = _ODDS @ income
    enough = _ODDS @ (income >= short).astype(income.dtype)
    chance = np.maximum(enough[0], enough[1] * station)
    chance += radio * chance * (1 - chance)
    pace = np.maximum(np.where(dice == 2, average[1], average[0]) + passive / 6, 0) + 0.5
    is_last = left == 1
    missing = np.maximum(short, 0)
    rounds = missing / pace
    out[0:2] = average / 3
    out[2:4] = enough
    out[4] = chance * is_last * 2
    out[5] = short <= 0
    out[6] = out[5] * is_last
    out[7] = np.sqrt(missing) / 3
    out[8] = np.log(pace)
    out[9] = np.log(np.maximum(rounds, left) + 0.5)
    out[10] = np.minimum(rounds, 8) / 4
    out[11] = np.minimum(income[:6], 0).sum(axis=0) / 6
    out[12] = np.minimum(income[6:], 0).sum(axis=0) / 8
    has_won: Floats = out[6] * building + (left == 0)
    return has_won
