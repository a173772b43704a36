"""A table as bytes, of a size fixed by the rules and seats.

    header (16)  version, players, rules, active, phase, flags, dice, total, reached, waiting,
                 repeats, turn (5)
    each town    coins (5), invested (5, with Millionaire's Row), landmarks, then for each kind
                 in play: copies + 16 * closed
    each kind    market + 16 * deck

Numbers of five bytes are little-endian.
"""

from typing import Any

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.game_setup as game_setup
import mk_tourney.engine.table as tables
import mk_tourney.engine.validation as validation
from mk_tourney.engine.table import Table

_VERSION = 1


def write(table: Table, out: Any, at: int) -> None:
    """Write `table.setup.encoded_size` bytes into a buffer that has room for them."""
    out[at] = _VERSION
    out[at + 1] = table.setup.players
    out[at + 2] = table.setup.options
    out[at + 3] = table.active
    out[at + 4] = table.phase
    out[at + 5] = (
        table.dice_count
        | table.extra_turn << 2
        | table.rerolled << 3
        | table.earned_extra_turn << 4
        | table.has_built << 5
    )
    out[at + 6] = table.first_die | table.second_die << 4
    out[at + 7] = table.total
    out[at + 8] = table.reached
    out[at + 9] = table.waiting
    out[at + 10] = table.repeats
    at = _write_number(table.turn, out, at + 11)
    for seat in range(table.setup.players):
        at = _write_number(table.coins[seat], out, at)
        if table.setup.cards_close:
            at = _write_number(table.invested[seat], out, at)
        out[at] = table.owned[seat] >> codes.KINDS
        at = _write_counts(table.setup.kinds, table.cards[seat], table.closed[seat], out, at + 1)
    _write_counts(table.setup.kinds, table.market, table.deck, out, at)


def read(data: Any, at: int, size: int) -> Table:
    """Return the table in `size` bytes of a buffer. ValueError if they are not a valid one."""
    if size < 3 or data[at] != _VERSION:
        raise ValueError("these bytes are not a state that this version encoded")
    table = tables.empty(game_setup.for_options(data[at + 1], data[at + 2]))
    if size != table.setup.encoded_size or data[at + 5] >> 6:
        raise ValueError("these bytes are not a whole, undamaged state")
    table.active = data[at + 3]
    table.phase = data[at + 4]
    table.dice_count = data[at + 5] & 3
    table.extra_turn = data[at + 5] & 4 != 0
    table.rerolled = data[at + 5] & 8 != 0
    table.earned_extra_turn = data[at + 5] & 16 != 0
    table.has_built = data[at + 5] & 32 != 0
    table.first_die = data[at + 6] & 15
    table.second_die = data[at + 6] >> 4
    table.total = data[at + 7]
    table.reached = data[at + 8]
    table.waiting = data[at + 9]
    table.repeats = data[at + 10]
    table.turn = _read_number(data, at + 11)
    at += 16
    for seat in range(table.setup.players):
        at = _read_town(table, seat, data, at)
    kinds = table.setup.kinds
    while kinds:
        table.stock(bits.lowest(kinds), data[at] & 15, data[at] >> 4)
        kinds &= kinds - 1
        at += 1
    validation.check(table)
    return table


def _read_town(table: Table, seat: int, data: Any, at: int) -> int:
    table.coins[seat] = _read_number(data, at)
    at += 5
    if table.setup.cards_close:
        table.invested[seat] = _read_number(data, at)
        at += 5
    owned = bits.bit(codes.KINDS) * data[at]
    kinds = table.setup.kinds
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        at += 1
        table.cards[seat][kind] = data[at] & 15
        table.closed[seat][kind] = data[at] >> 4
        owned |= bits.bit(kind) * (data[at] & 15 != 0)
    table.owned[seat] = owned
    return at + 1


def _write_counts(kinds: int, low: Any, high: Any, out: Any, at: int) -> int:
    while kinds:
        out[at] = low[bits.lowest(kinds)] | high[bits.lowest(kinds)] << 4
        kinds &= kinds - 1
        at += 1
    return at


def _write_number(number: int, out: Any, at: int) -> int:
    for place in range(5):
        out[at + place] = number >> 8 * place & 255
    return at + 5


def _read_number(data: Any, at: int) -> int:
    number = 0
    for place in range(4, -1, -1):
        number = number << 8 | data[at + place]
    return number
