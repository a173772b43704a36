from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    ("forest", 3),
    ("furniture_factory", 2),
    "train_station",
    ("mine", 2),
    ("furniture_factory", 3),
    "harbor",  # with the Harbor expansion, more to gain from an 8
    ("mackerel_boat", 2),
    "tax_office",
)


class Furniture(Bot):
    """Feeds furniture factories from forests and mines."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
