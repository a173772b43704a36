"""One line in the account of who paid whom."""

from typing import NamedTuple


class Payment(NamedTuple):
    """Coins that changed hands. A `payer` or `payee` of None is the bank."""

    payer: int | None
    payee: int | None
    coins: int
    owed: int  # more than `coins` when the payer ran short
    cause: str  # a card or landmark id, "city_hall", "build" or "invest"
