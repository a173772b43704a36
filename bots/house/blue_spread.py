from mk_tourney.bots import Bot, ShoppingList, State

PLAN = ShoppingList(
    "radio_tower",
    "amusement_park",
    ("forest", 3),
    ("ranch", 4),
    ("wheat_field", 4),
    ("corn_field", 2),  # the expansions fill the gap at 3 and 4
    ("flower_garden", 2),
)


class BlueSpread(Bot):
    """Spreads blue cards over the low rolls, to earn on everybody's turn."""

    def choose_build(self, state: State) -> str | None:
        return state.next_purchase(PLAN)
