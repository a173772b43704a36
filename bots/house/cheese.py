from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    ("ranch", 5),
    ("cheese_factory", 2),
    "train_station",
    ("cheese_factory", 3),
    ("vineyard", 2),  # with Millionaire's Row, more to gain from a 7
)


class Cheese(Bot):
    """Herds cows, then rolls two dice for its cheese factories."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
