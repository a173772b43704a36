"""Whole games played inside the engine, for search."""

import mk_tourney.engine.advice as advice
import mk_tourney.engine.chance as chance
import mk_tourney.engine.codes as codes
import mk_tourney.engine.legal as legal
import mk_tourney.engine.turn as turn
from mk_tourney.engine.buy_order import BuyOrder
from mk_tourney.engine.rules import TURN_LIMIT
from mk_tourney.engine.table import Table

# SplitMix64: fast and well mixed, but predictable. A referee must not roll with it.
_STEP = 0x9E3779B97F4A7C15
_FIRST_MIX = 0xBF58476D1CE4E5B9
_SECOND_MIX = 0x94D049BB133111EB
_WORD = 0xFFFFFFFFFFFFFFFF


def play_out(table: Table, seed: int, plans: list[BuyOrder | None]) -> int:
    """Play the table to its end, and return the winner or -1. A seat with no plan is random.

    Decisions draw from a stream of their own, so that playouts with one seed share their dice.
    """
    last_turn = table.turn + TURN_LIMIT
    luck = _mix(seed)
    whim = _mix(luck)
    while table.phase != codes.OVER and table.turn < last_turn:
        if table.phase == codes.DICE or table.phase == codes.DRAW:
            luck = (luck + _STEP) & _WORD
            action = chance.outcome(table, _below(luck, chance.tickets(table)))
        elif plans[table.active] is None:
            whim = (whim + _STEP) & _WORD
            action = legal.nth(table, _below(whim, legal.count(table)))
        else:
            action = _follow(table, plans[table.active])
        turn.apply(table, action)
    return table.active if table.phase == codes.OVER else -1


def _follow(table: Table, order: BuyOrder | None) -> int:
    if table.phase == codes.BUILD and order is not None:
        return legal.encode(codes.BUILD, order.choose(table), 0, 0)
    return advice.suggest(table)


def _mix(word: int) -> int:
    word = ((word ^ word >> 30) * _FIRST_MIX) & _WORD
    word = ((word ^ word >> 27) * _SECOND_MIX) & _WORD
    return word ^ word >> 31


def _below(word: int, bound: int) -> int:
    return (_mix(word) >> 32) * bound >> 32
