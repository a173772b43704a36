import time

from mk_tourney.bots import Bot, ShoppingList

PLAN = ShoppingList(("bakery", 4))


class Entry(Bot):
    """Slow enough to be interrupted."""

    def choose_build(self, state):
        time.sleep(0.002)
        return state.next_purchase(PLAN)
