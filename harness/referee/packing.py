"""A game's moves in a few bytes: each is its place among the legal actions, in the bits that needs.

The first two bytes count the moves, because a forced one takes no bits. All is little-endian.
"""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.legal as legal
from mk_tourney.engine.table import Table


class Packer:
    def __init__(self) -> None:
        self._full = bytearray()
        self._moves = self._pending = self._pending_bits = 0

    def add(self, table: Table, action: int) -> None:
        """Add a legal action, before it is taken."""
        count, index, width = legal.count(table), 0, 0
        if table.phase == codes.GIVE or table.phase == codes.SWAP:
            while legal.nth(table, index) != action:
                index += 1
        else:
            argument = action >> codes.FIRST_SHIFT & codes.ARGUMENT_MASK
            index = bits.count(legal.arguments(table) & (bits.bit(argument) - 1))
        while 1 << width < count:
            width += 1
        self._moves += 1
        self._pending |= index << self._pending_bits
        self._pending_bits += width
        while self._pending_bits >= 8:
            self._full.append(self._pending & 255)
            self._pending >>= 8
            self._pending_bits -= 8

    def next_in(self, packed: bytes, table: Table) -> int:
        """Return the action that a stored game has after the moves so far, or -1 if it has none."""
        count, index, width = legal.count(table), 0, 0
        start = 16 + 8 * len(self._full) + self._pending_bits
        while 1 << width < count:
            at = start + width
            if at >> 3 >= len(packed):
                return -1
            index |= (packed[at >> 3] >> (at & 7) & 1) << width
            width += 1
        return legal.nth(table, index) if index < count else -1

    def packed(self) -> bytes:
        packed = bytearray()
        packed.append(self._moves & 255)
        packed.append(self._moves >> 8)
        packed += self._full
        if self._pending_bits:
            packed.append(self._pending)
        return bytes(packed)
