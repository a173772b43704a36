from mk_tourney.bots import Action, Bot, ShoppingList, State

# Random playouts say little about this game, so in these every seat follows a sound plan.
PLAN = ShoppingList("shopping_mall", ("convenience_store", 3), ("bakery", 7))
PLAYOUTS = 48  # for each build that is tried
TRIED = 2  # builds besides the plan's
MARGIN = 3  # wins by which a build must beat the plan's, since a few playouts are mostly luck
RESERVE = 1.0  # CPU seconds; with less, it stops searching


class Searcher(Bot):
    """Plays the likeliest builds out to the end many times, and takes the one that wins most."""

    def choose_build(self, state: State) -> str | None:
        planned = state.next_purchase(PLAN)
        others = [item for item in state.buildable if item != planned]
        others.sort(key=state.me.income_per_round, reverse=True)
        wins = dict.fromkeys([planned, *others[:TRIED]], 0)
        wins[planned] = MARGIN
        futures = {item: after(state, Action.parse(f"build {item or 'none'}")) for item in wins}
        for _ in range(PLAYOUTS):
            if self.time_left < RESERVE:
                break
            seed = self.rng.getrandbits(64)  # the same dice for every build
            for item, future in futures.items():
                wins[item] += future.playout(seed, PLAN) == self.seat
        return max(wins, key=wins.__getitem__)


def after(state: State, action: Action) -> State:
    future = state.copy()
    future.apply(action)
    return future
