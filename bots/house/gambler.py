from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    ("wheat_field", 6),
    ("corn_field", 2),  # with the expansions, more wheat for the markets to count
    ("flower_garden", 2),
    ("farmers_market", 4),
    "train_station",
    ("apple_orchard", 2),
)


class Gambler(Bot):
    """Grows wheat and waits for the farmers markets' rare, huge payday."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
