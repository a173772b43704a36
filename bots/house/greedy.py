from mk_tourney.bots import CARDS, Bot, State, Town

HORIZON = 14  # rounds; incomes grow, so an early game is shorter than it looks
# Today's income flatters these: they stop paying, or cost more as the town grows.
TRAPS = {"corn_field", "general_store", "loan_office", "demolition_company", "moving_company"}


class Greedy(Bot):
    """Builds whatever earns most, after its price, in the rounds that are left."""

    def choose_build(self, state: State) -> str | None:
        me = state.me
        income = me.income_per_round()
        rounds = min(HORIZON, rounds_to_win(me))

        def profit(item: str) -> float:
            # A landmark has to be paid for some day, so its price is no loss.
            price = CARDS[item].cost if item in CARDS else 0
            return (me.income_per_round(adding=item) - income) * rounds - price

        choices = [item for item in state.buildable if item not in TRAPS]
        best = max(choices, key=profit, default=None)
        return best if best and profit(best) >= 0 else None


def rounds_to_win(town: Town) -> float:
    return max(0, town.cost_to_win - town.coins) / max(1, town.income_per_round())
