"""Bots to measure with, written as files like anybody's."""

from collections.abc import Sequence
from pathlib import Path

from mk_tourney.bots import ShoppingList
from mk_tourney.harness.entries.names import HOUSE_FOLDER

LIST_BOTS = ("blue_spread", "cheese", "furniture", "gambler", "raider", "restaurants", "store_rush")
SCRIPTED_BOTS = (*LIST_BOTS, "greedy")

_LIST_BOT = """\
from mk_tourney.bots import Bot, ShoppingList

PLAN = ShoppingList(*{entries!r})


class Shopper(Bot):
    def choose_build(self, state):
        return state.next_purchase(PLAN)
"""


def copies(names: Sequence[str], count: int, folder: Path) -> str:
    """Fill a new folder with so many copies of some house bots, taken in turn."""
    folder.mkdir()
    for number in range(count):
        name = names[number % len(names)]
        (folder / f"{name}_{number}.py").write_bytes((HOUSE_FOLDER / f"{name}.py").read_bytes())
    return str(folder)


def list_bot(plan: ShoppingList, file: Path) -> str:
    file.write_text(_LIST_BOT.format(entries=plan.entries), encoding="utf-8")
    return str(file)
