"""The engine's tables, against a copy of the printed cards and against each other."""

import csv
import re
from collections import Counter
from pathlib import Path

from mk_tourney.engine import CARDS, LANDMARKS, codes
from mk_tourney.engine.items import ITEM_IDS, KIND_CARDS


def test_cards_and_landmarks_are_as_printed():
    with Path(__file__).with_name("printed_cards.csv").open(encoding="utf-8") as file:
        printed = list(csv.reader(file))[1:]
    common = [
        [item.id, item.name, item.expansion or "", str(item.cost)]
        for item in [*CARDS.values(), *LANDMARKS.values()]
    ]
    assert common == [row[:4] for row in printed]
    faces = [[card.colour, card.icon, " ".join(map(str, card.rolls))] for card in CARDS.values()]
    assert faces == [row[4:] for row in printed[: len(CARDS)]]


def test_no_two_red_kinds_share_a_roll():
    # Income settles red cards kind by kind, which is right only while this holds.
    rolls = Counter(roll for card in CARDS.values() if card.colour == "red" for roll in card.rolls)
    assert set(rolls.values()) == {1}


def test_the_c_constants_equal_the_python_ones():
    header = Path(codes.__file__).with_suffix(".pxd").read_text(encoding="utf-8")
    in_c = {name: int(value) for name, value in re.findall(r"(\w+) = (\w+)", header)}
    assert in_c == {name: value for name, value in vars(codes).items() if name.isupper()}


def test_the_constants_fit_the_cards():
    is_purple = [card.colour == "purple" for card in KIND_CARDS]
    assert is_purple == [kind >= codes.ORDINARY_KINDS for kind in range(codes.KINDS)]
    assert len(ITEM_IDS) == codes.ITEMS
    assert [ITEM_IDS[getattr(codes, mark.upper())] for mark in LANDMARKS] == list(LANDMARKS)
    prices = [mark.cost for mark in LANDMARKS.values()]
    assert prices == sorted(prices)
    assert max(*prices, *(card.cost for card in CARDS.values())) == codes.MAX_COST
    assert max(max(card.rolls) for card in CARDS.values()) == codes.MAX_TOTAL
