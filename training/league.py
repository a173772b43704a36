"""Who the champion trains against, and under which rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from mk_tourney.bots import Action, Rules, ShoppingList, State
from mk_tourney.bots.house.greedy import Greedy
from training.climb import HOUSE_LISTS, items_in_play, mutate, stored_lists

Builder = Callable[[State], Action]

# "network" is the champion itself, and "stranger" a list changed at random.
OPPONENTS = {"network": 34, "greedy": 16, "house": 20, "tuned": 18, "stranger": 11, "random": 1}
GUIDED_SHARE = 0.2
_TUNED = stored_lists()
_BUILD = {
    item: Action.parse(f"build {item or 'none'}")
    for item in (None, *items_in_play(Rules(expansions=["harbor", "millionaires_row"])))
}


@dataclass
class Game:
    state: State
    me: int
    builders: list[Builder | None]  # by seat; None where the network chooses
    # Some games open by a list, or the network would never see the towns that it does not yet like.
    guide: Builder
    guided_turns: int


def new_game(seats: int, rule_sets: Sequence[Rules], rng: Random) -> Game:
    state = State(seats, rng.choice(rule_sets))
    kinds = rng.choices(list(OPPONENTS), list(OPPONENTS.values()), k=seats)
    builders = [None if kind == "network" else _builder(kind, state, rng) for kind in kinds]
    me = rng.randrange(seats)
    builders[me] = None
    guide = _builder(rng.choice(("house", "tuned", "stranger", "stranger")), state, rng)
    guided_turns = rng.randint(1, 12) * seats if rng.random() < GUIDED_SHARE else 0
    return Game(state, me, builders, guide, guided_turns)


def _builder(kind: str, opening: State, rng: Random) -> Builder:
    if kind == "random":
        return lambda state: rng.choice(state.legal_actions())
    if kind == "greedy":
        greedy = Greedy()
        return lambda state: _BUILD[greedy.choose_build(state)]
    plan = _plan(kind, opening, rng)
    return lambda state: _BUILD[state.next_purchase(plan)]


def _plan(kind: str, opening: State, rng: Random) -> ShoppingList:
    tuned = _TUNED[2 if opening.players == 2 else 4]
    if kind != "stranger":
        return rng.choice(tuned if kind == "tuned" else HOUSE_LISTS)
    plan = rng.choice([*HOUSE_LISTS, *tuned])
    items = items_in_play(opening.rules)
    for _ in range(rng.randint(1, 8)):
        plan = mutate(plan, items, rng)
    return plan
