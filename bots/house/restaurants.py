from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    "shopping_mall",
    ("cafe", 4),
    ("family_restaurant", 2),
    ("bakery", 4),
    ("french_restaurant", 2),  # the expansions bring more to bill for
    "harbor",
    ("sushi_bar", 2),
)


class Restaurants(Bot):
    """Bills the other players through cafés and restaurants."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
