"""What a network sees of a seat: figures from `State.survey`, scaled for learning."""

import math
from array import array
from collections.abc import Sequence
from itertools import pairwise

import mk_tourney.bots.evaluator.layers as layers
import mk_tourney.engine.codes as codes
from mk_tourney.engine.cards import CARDS, LANDMARKS
from mk_tourney.engine.survey import COLUMNS

_DERIVED = 16  # inputs that follow the ramps
_COIN_STEPS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 19, 21, 22, 26, 29, 30, 40, 60)
_INCOME = COLUMNS.index("income:1")
_COINS = COLUMNS.index("coins")
_COST_TO_WIN = COLUMNS.index("cost_to_win")
_LANDMARKS_LEFT = COLUMNS.index("landmarks_left")
_BUILDING = COLUMNS.index("building")
_DICE = COLUMNS.index("dice")
_PASSIVE = COLUMNS.index("passive")
# The chance of each total from 1. Odds and scales are single precision, as champion_1 knew them.
_ONE_DIE = list(array("f", [1 / 6.0 if total <= 6 else 0 for total in range(1, 15)]))
_TWO_DICE = list(array("f", [max(0, 6 - abs(total - 7)) / 36.0 for total in range(1, 15)]))


def ramps(items: Sequence[str]) -> list[tuple[str, int, int, float]]:
    """List the inputs that follow one column between two bounds: (column, low, high, scale)."""
    cards = [item for item in items if item in CARDS]
    marks = [item for item in items if item in LANDMARKS]
    expanded = "harbor" in marks
    found = [(card, 0, 9, 1.0 if CARDS[card].colour == "purple" else 0.5) for card in cards]
    found += [(f"market:{card}", 0, 1, 0.5) for card in cards]
    found += [(mark, 0, 1, 1.0) for mark in marks]
    found += [(f"income:{total}", 0, 40, 0.125) for total in range(1, 15 if expanded else 13)]
    found += [("coins", low, high, 0.5 / (high - low)) for low, high in pairwise(_COIN_STEPS)]
    found += [("wait", wait, wait + 1, 1.0) for wait in range(4 if expanded else 3)]
    found += [("landmarks_left", left, left + 1, 1.0) for left in range(1, len(marks))]
    found += [("building", 0, 1, 1.0), ("extra_turn", 0, 1, 1.0), ("dice", 1, 2, 1.0)]
    found += [("passive", 0, 127, 0.08)]
    if expanded:
        return [*found, ("invested", 0, 20, 0.25), ("closed:winery", 0, 6, 0.5)]
    return found + [(f"market:{c}", 1, 6, 0.2) for c in cards if CARDS[c].colour != "purple"]


class Features:
    """Turns one seat's row of a survey into inputs, for games with these cards and landmarks."""

    def __init__(self, items: Sequence[str]) -> None:
        listed = ramps(items)
        self.size: int = len(listed) + _DERIVED
        listed += [("coins", 0, 0, 0.0)] * (layers.MOST_UNITS - len(listed))  # to fill C arrays
        self.columns: list[int] = [COLUMNS.index(ramp[0]) for ramp in listed]
        self.lows: list[int] = [ramp[1] for ramp in listed]
        self.highs: list[int] = [ramp[2] for ramp in listed]
        self.scales: list[float] = list(array("f", [ramp[3] for ramp in listed]))

    def write(self, rows: bytearray, row: int, seats: int, is_me: bool, out: list[float]) -> None:
        derived = self.size - _DERIVED
        for at in range(derived):
            figure = min(_read(rows, row + self.columns[at]), self.highs[at])
            out[at] = max(figure - self.lows[at], 0) * self.scales[at]
        _write_race(rows, row, out, derived)
        out[self.size - 3] = 1.0 if is_me else 0.0
        out[self.size - 2] = seats - 3.0
        out[self.size - 1] = 1.0


def is_sure_to_win(rows: bytearray, row: int) -> bool:
    left = rows[row + _LANDMARKS_LEFT]
    can_pay = rows[row + _COINS] >= rows[row + _COST_TO_WIN]
    return left == 0 or (left == 1 and can_pay and rows[row + _BUILDING] == 1)


def _write_race(rows: bytearray, row: int, out: list[float], at: int) -> None:
    """Write the inputs that describe the race to the finish."""
    short = _read(rows, row + _COST_TO_WIN) - _read(rows, row + _COINS)
    mean_of_one = mean_of_two = enough_with_one = enough_with_two = 0.0
    low_losses = high_losses = 0.0
    for total in range(codes.MAX_TOTAL):
        income = _read(rows, row + _INCOME + total)
        mean_of_one += _ONE_DIE[total] * income
        mean_of_two += _TWO_DICE[total] * income
        if income >= short:
            enough_with_one += _ONE_DIE[total]
            enough_with_two += _TWO_DICE[total]
        if total < 6:
            low_losses += min(income, 0)
        else:
            high_losses += min(income, 0)
    enough = max(enough_with_one, enough_with_two * rows[row + codes.TRAIN_STATION])
    enough += rows[row + codes.RADIO_TOWER] * enough * (1 - enough)
    mean = mean_of_two if rows[row + _DICE] == 2 else mean_of_one
    pace = max(mean + _read(rows, row + _PASSIVE) / 6.0, 0.0) + 0.5
    left = rows[row + _LANDMARKS_LEFT]
    rounds = max(short, 0) / pace
    out[at] = mean_of_one / 3
    out[at + 1] = mean_of_two / 3
    out[at + 2] = enough_with_one
    out[at + 3] = enough_with_two
    out[at + 4] = 2 * enough if left == 1 else 0.0
    out[at + 5] = 1.0 if short <= 0 else 0.0
    out[at + 6] = 1.0 if short <= 0 and left == 1 else 0.0
    out[at + 7] = math.sqrt(max(short, 0)) / 3
    out[at + 8] = math.log(pace)
    out[at + 9] = math.log(max(rounds, left) + 0.5)
    out[at + 10] = min(rounds, 8.0) / 4
    out[at + 11] = low_losses / 6
    out[at + 12] = high_losses / 8


def _read(rows: bytearray, at: int) -> int:
    """Return a byte as the signed number that it stands for."""
    return (rows[at] ^ 128) - 128
