"""Chance steps as equally likely tickets, so that any source of random numbers can take them."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.legal as legal
from mk_tourney.engine.table import Table


def is_due(table: Table) -> bool:
    return table.phase == codes.DICE or table.phase == codes.DRAW


def tickets(table: Table) -> int:
    """Return the number of tickets, always under 256.

    One die has 36 like two, so that games which share a stream of tickets stay alike.
    """
    if table.phase == codes.DICE:
        return 36
    copies = 0
    kinds = legal.drawable(table)
    while kinds:
        copies += table.deck[bits.lowest(kinds)]
        kinds &= kinds - 1
    return copies


def outcome(table: Table, ticket: int) -> int:
    """Return the action for a ticket below `tickets`."""
    if table.phase == codes.DICE:
        second_die = ticket // 6 + 1 if legal.rolls_two_dice(table) else 0
        return legal.encode(codes.DICE, ticket % 6 + 1 + 7 * second_die, 0, 0)
    kinds = legal.drawable(table)
    while ticket >= table.deck[bits.lowest(kinds)]:
        ticket -= table.deck[bits.lowest(kinds)]
        kinds &= kinds - 1
    return legal.encode(codes.DRAW, bits.lowest(kinds), 0, 0)
