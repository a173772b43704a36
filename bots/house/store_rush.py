from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    "shopping_mall",
    ("convenience_store", 6),
    ("general_store", 2),  # cards that are not in play are passed over
    ("bakery", 4),
)


class StoreRush(Bot):
    """Stays on one die: the Shopping Mall, convenience stores and bakeries."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
