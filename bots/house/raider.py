from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    "tv_station",
    "stadium",
    "radio_tower",
    ("convenience_store", 2),
    ("ranch", 2),
    ("wheat_field", 2),
)


class Raider(Bot):
    """Takes its income from the other players with purple cards."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
