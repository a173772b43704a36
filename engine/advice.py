"""A sensible action for every decision: the default of bots and of planned playouts."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.forecast as forecast
import mk_tourney.engine.heuristics as heuristics
import mk_tourney.engine.legal as legal
from mk_tourney.engine.table import Table

# A bigger claim is seldom paid in full.
_ENOUGH_INVESTED = 5


def suggest(table: Table) -> int:
    """Return a legal action. The table must wait for a decision, not for chance."""
    phase = table.phase
    if phase == codes.ROLL:
        has_station = bits.has(table.owned[table.active], codes.TRAIN_STATION)
        choice = forecast.of(table).best_dice() if has_station else 1
    elif phase == codes.REROLL:
        choice = _dice_to_reroll(table)
    elif phase == codes.PLUS:
        choice = forecast.of(table).best_total(table.total) - table.total
    elif phase == codes.BUILD:
        choice = dearest(legal.buildable(table) & table.setup.landmarks)
    elif phase == codes.INVEST:
        rolls_ten = bits.has(table.owned[table.active], codes.TRAIN_STATION)
        choice = 1 if rolls_ten and table.invested[table.active] < _ENOUGH_INVESTED else 0
    else:
        return heuristics.answer_card(table)
    return legal.encode(phase, choice, 0, 0)


def dearest(landmarks: int) -> int:
    """Return the dearest of some landmarks, or NONE. They are numbered by price."""
    return bits.nth(landmarks, bits.count(landmarks) - 1) if landmarks else codes.NONE


def _dice_to_reroll(table: Table) -> int:
    """Return 0 to keep a roll that brings at least what another would on average."""
    outlook = forecast.of(table)
    dice = table.dice_count if table.setup.reroll_same_dice else outlook.best_dice()
    average = outlook.roll(dice, table.active)
    kept = 36 * outlook.gain(outlook.best_total(table.total), table.active)
    if (
        table.first_die == table.second_die
        and bits.has(table.owned[table.active], codes.AMUSEMENT_PARK)
        and (table.setup.extra_turns_chain or not table.extra_turn)
    ):
        kept += average
    return 0 if kept >= average else dice
