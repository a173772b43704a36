"""One player's town, read through plain names."""

from collections import Counter

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.forecast as forecast
import mk_tourney.engine.game_setup as game_setup
import mk_tourney.engine.position as position
import mk_tourney.engine.turn as turn
from mk_tourney.engine.items import ITEM_NUMBERS, Copies, item_number
from mk_tourney.engine.rules import Rules
from mk_tourney.engine.table import Table

_STAND_IN = turn.opening(game_setup.for_rules(2, Rules()))


class Town:
    """A view of one seat of a state, which follows the state as it changes."""

    def __cinit__(self) -> None:  # compiled, even an object that no state made is safe
        self._table: Table = _STAND_IN
        self._seat: int = 0

    def __init__(self) -> None:
        raise TypeError("towns come from a state: state.me, state.opponents or state.towns")

    @property
    def seat(self) -> int:
        """The seat number, from 0."""
        return self._seat

    @property
    def coins(self) -> int:
        """The coins in hand."""
        return self._table.coins[self._seat]

    @property
    def invested(self) -> int:
        """The coins on the Tech Startup."""
        return self._table.invested[self._seat]

    @property
    def cards(self) -> Counter[str]:
        """Copies by card id, closed ones included. A card that the town lacks counts 0."""
        return Copies(position.by_id(self._table.cards[self._seat]))

    @property
    def closed(self) -> Counter[str]:
        """Closed copies by card id."""
        return Copies(position.by_id(self._table.closed[self._seat]))

    @property
    def landmarks(self) -> tuple[str, ...]:
        """The landmarks built, cheapest first."""
        return tuple(position.ids(self._table.owned[self._seat] & self._table.setup.landmarks))

    @property
    def landmarks_left(self) -> tuple[str, ...]:
        """The landmarks still to build, cheapest first."""
        return tuple(position.ids(self._table.setup.landmarks & ~self._table.owned[self._seat]))

    @property
    def cost_to_win(self) -> int:
        """The price of all the landmarks still to build."""
        price = 0
        for item in range(codes.KINDS, codes.ITEMS):
            if bits.has(self._table.setup.landmarks & ~self._table.owned[self._seat], item):
                price += self._table.setup.cost[item]
        return price

    def has(self, item: str) -> bool:
        """Say whether the town has this landmark, or a copy of this card."""
        return bits.has(self._table.owned[self._seat], number_of(item))

    def count(self, item: str) -> int:
        """Return the copies of a card, or 0 or 1 for a landmark. Faster than `cards`."""
        number = number_of(item)
        if number < codes.KINDS:
            return self._table.cards[self._seat][number]
        return 1 if bits.has(self._table.owned[self._seat], number) else 0

    def income_per_round(self, adding: str | None = None) -> float:
        """Return the coins to expect from one turn of every player, net of payments.

        With `adding`, as if the town also had that card or landmark. It assumes that everybody
        holds 10 coins and rolls, re-rolls and adds 2 as suits them best.
        """
        item = codes.NONE if adding is None else number_of(adding)
        setup = self._table.setup
        if item != codes.NONE and not bits.has(setup.kinds | setup.landmarks, item):
            raise ValueError(f"{adding} is not in this game")
        return forecast.per_round(self._table, self._seat, item)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Town):
            return NotImplemented
        return _same(self, other)

    def __hash__(self) -> int:
        return self._seat

    def __copy__(self) -> "Town":
        """Return the town as it stands now, no longer following the state."""
        return view(self._table.copy(), self._seat)

    def __deepcopy__(self, memo: object) -> "Town":
        return self.__copy__()

    def __repr__(self) -> str:
        built = [f"{card} x{copies}" for card, copies in self.cards.items()] + [*self.landmarks]
        return f"<Town seat {self._seat}: {self.coins} coins, {', '.join(built)}>"


def view(table: Table, seat: int) -> Town:
    town: Town = Town.__new__(Town)
    town._table = table
    town._seat = seat
    return town


def number_of(item_id: str) -> int:
    number = ITEM_NUMBERS.get(item_id) if type(item_id) is str else None
    return item_number(item_id) if number is None else number


def _same(town: Town, other: Town) -> bool:
    return town._table is other._table and town._seat == other._seat
