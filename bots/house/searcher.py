from mk_tourney.bots import Action, Bot, ShoppingList, State

# Random playouts say little about this game, so in these every seat follows a sound plan.
DUEL_PLAN = ShoppingList(
    "shopping_mall", "radio_tower", ("convenience_store", 3), ("bakery", 7), "train_station"
)
TABLE_PLAN = ShoppingList(("ranch", 6), "train_station", ("cheese_factory", 2))
PLAYOUTS = 36  # for each move that is tried: one for every way that two dice can land
RIVALS = 2  # moves that are tried besides the plan's
MARGIN = 3.5  # wins by which a rival must lead, since so few playouts are largely luck
ENDGAME = 42  # somebody's cost to win; before that, playouts are long and tell moves apart badly
RESERVE = 1.0  # CPU seconds; with less left, it only follows the plan


class Searcher(Bot):
    """Follows a plan, and near the end checks it against other moves in fast playouts."""

    def decide(self, state: State) -> Action:
        plan = DUEL_PLAN if state.players == 2 else TABLE_PLAN
        is_build = state.decision == "build"
        planned = build(state.next_purchase(plan)) if is_build else state.suggested_action()
        if min(town.cost_to_win for town in state.towns) > ENDGAME or self.time_left < RESERVE:
            return planned

        rivals = [move for move in promising_moves(state) if move != planned][:RIVALS]
        wins = {planned: MARGIN} | dict.fromkeys(rivals, 0.0)
        futures = {move: starting_points(state, move) for move in wins}
        for number in range(PLAYOUTS):
            # The clock is only a brake. Searching until time is up would never repeat exactly.
            if self.time_left < RESERVE:
                break
            seed = self.rng.getrandbits(64)  # every move gets the same dice
            for move, starts in futures.items():
                wins[move] += starts[number % len(starts)].playout(seed, plan) == self.seat
        return max(wins, key=wins.__getitem__)


def promising_moves(state: State) -> list[Action]:
    if state.decision != "build":
        return list(state.legal_actions())
    best_first = sorted(state.buildable, key=state.me.income_per_round, reverse=True)
    return [*map(build, best_first), build(None)]


def starting_points(state: State, move: Action) -> list[State]:
    """Return the state after a move; if dice come next, after each of their equal outcomes."""
    future = after(state, move)
    if future.decision != "dice":
        return [future]
    return [after(future, roll) for roll, _ in future.chance_outcomes()]


def after(state: State, action: Action) -> State:
    future = state.copy()
    future.apply(action)
    return future


def build(item: str | None) -> Action:
    return Action.parse(f"build {item or 'none'}")
