"""The numbering of cards and landmarks. Income goes through the kinds in this order."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mk_tourney.engine import codes
from mk_tourney.engine.cards import CARDS, LANDMARKS, Card
from mk_tourney.engine.errors import did_you_mean


def _stage(card: Card) -> int:
    if card._effect.kind in (codes.LOSE_LANDMARK, codes.REPAY):
        return 1
    if card._effect.kind == codes.GIVE_CARD:
        return 4
    return {"red": 0, "blue": 2, "green": 3, "purple": 5}[card.colour]


KIND_CARDS = tuple(sorted(CARDS.values(), key=_stage))
ITEM_IDS = (*(card.id for card in KIND_CARDS), *LANDMARKS)
ITEM_NUMBERS = {item_id: number for number, item_id in enumerate(ITEM_IDS)}
CAUSES = (*ITEM_IDS, "city_hall", "build", "invest")
# A set of copies has two bits for each kind that can change hands, in 64 bits, and an action's
# argument holds a copy or NONE in 6. More kinds need wider fields, and a new RULES_REVISION.
assert sum(card.colour != "purple" for card in KIND_CARDS) == codes.ORDINARY_KINDS, (
    "set ORDINARY_KINDS and the item numbers in codes.py and codes.pxd"
)
assert 2 * codes.ORDINARY_KINDS <= codes.NONE, "the engine has room for 31 non-purple cards"
# People expect cards in the order of their rolls, box by box.
KINDS_AS_PRINTED = tuple(ITEM_NUMBERS[card_id] for card_id in CARDS)


class Copies(Counter[str]):
    """Counts by id. A mistyped id raises ValueError instead of counting 0."""

    def __missing__(self, item: str) -> int:
        item_number(item)
        return 0


def item_number(item_id: str) -> int:
    """Return the number of a card or landmark. ValueError suggests the nearest id."""
    if not isinstance(item_id, str):
        raise TypeError(f"a card or landmark id is text such as 'cafe', not {item_id!r}")
    if item_id not in ITEM_NUMBERS:
        raise ValueError(f"{item_id!r} is no card or landmark{did_you_mean(item_id, ITEM_IDS)}")
    return ITEM_NUMBERS[item_id]


def in_play(item_ids: Iterable[str], expansions: Sequence[str]) -> list[str]:
    """Return those of the cards and landmarks that a game has, in the order given.

    >>> in_play(["sushi_bar", "cafe", "winery"], ["harbor"])
    ['sushi_bar', 'cafe']
    """
    boxes = (None, *expansions)
    return [item for item in item_ids if (CARDS.get(item) or LANDMARKS[item]).expansion in boxes]
