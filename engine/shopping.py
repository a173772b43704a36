"""Shopping lists: the simplest good strategy, and a fast guide for playouts."""

from operator import index
from typing import Any

from mk_tourney.engine.buy_order import MAX_ENTRIES, BuyOrder
from mk_tourney.engine.items import ITEM_IDS, item_number


class ShoppingList:
    """What to build, most wanted first: ids, or (id, copies to own) pairs.

    >>> ShoppingList(("ranch", 5), ("cheese_factory", 2), "train_station")
    ShoppingList(('ranch', 5), ('cheese_factory', 2), ('train_station', 1))

    `State.next_purchase` follows it. Entries that are not in play are passed over.
    """

    def __cinit__(self) -> None:  # compiled, even an object that skipped __init__ is safe
        self._buy_order: BuyOrder = BuyOrder()

    def __init__(self, *entries: str | tuple[str, int]) -> None:
        if len(entries) > MAX_ENTRIES:
            raise ValueError(f"a shopping list holds at most {MAX_ENTRIES} entries")
        order = BuyOrder()
        order.clear()
        for entry in entries:
            pair = entry if isinstance(entry, tuple | list) else (entry, 1)
            if len(pair) != 2 or isinstance(pair[1], str):
                raise ValueError(f"an entry is an id or an (id, copies) pair, not {entry!r}")
            copies = index(pair[1])
            if not 1 <= copies <= 15:
                raise ValueError(f"copies must be from 1 to 15, not {copies} in {entry!r}")
            order.add(item_number(pair[0]), copies)
        self._buy_order = order

    @property
    def entries(self) -> tuple[tuple[str, int], ...]:
        """The list as (id, copies to own) pairs."""
        order = self._buy_order
        return tuple([(ITEM_IDS[order.items[at]], order.copies[at]) for at in range(order.length)])

    def __eq__(self, other: object) -> bool:
        return self.entries == other.entries if isinstance(other, ShoppingList) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.entries)

    def __repr__(self) -> str:
        return f"ShoppingList({', '.join(map(repr, self.entries))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return ShoppingList, self.entries
