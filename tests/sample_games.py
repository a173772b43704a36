"""Seeded games for the tests of the engine and the bots."""

import importlib
import itertools
from random import Random

from mk_tourney.bots import Bot
from mk_tourney.bots.bot import seated
from mk_tourney.engine import COMPILED, TURN_LIMIT, Rules, State

EXPANSION_SETS = ((), ("harbor",), ("millionaires_row",), ("harbor", "millionaires_row"))
MARKETS = ("full", "ten_piles", "five_five_two")
RULE_SETS = [Rules(*pair) for pair in itertools.product(EXPANSION_SETS, MARKETS)]
EVERY_RULES = [
    Rules(*options)
    for options in itertools.product(
        EXPANSION_SETS, MARKETS, ("clockwise", "counterclockwise"), *[(True, False)] * 3
    )
]
LIST_BOTS = ("blue_spread", "cheese", "furniture", "gambler", "raider", "restaurants", "store_rush")
SCRIPTED_BOTS = (*LIST_BOTS, "greedy", "random")


def scaled(compiled, interpreted):
    """Pick a count that suits the speed of this build."""
    return compiled if COMPILED else interpreted


def label(rules):
    return "+".join([*rules.expansions, rules.market])


def table_sizes(rules):
    return range(2, rules.max_players + 1)


def house_bot(name):
    module = importlib.import_module(f"mk_tourney.bots.house.{name}")
    (found,) = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    ]
    return found


def random_action(state, rng):
    if state.decision == "draw":
        outcomes, weights = zip(*state.chance_outcomes(), strict=True)
        return rng.choices(outcomes, weights)[0]
    return rng.choice(state.legal_actions())


def random_steps(state, rng):
    """Play the state to its end, yielding each action just before it is applied."""
    while not state.is_over:
        assert state.legal_actions(), state
        action = random_action(state, rng)
        yield action
        state.apply(action)


def sample_states(rules, players, seed, share):
    """Yield copies from a random game: a share of the common steps, and more of the rare ones."""
    state, rng = State(players, rules), Random(seed)
    for _ in random_steps(state, rng):
        is_common = state.decision in ("roll", "build", "draw", "reroll") or not state.dice
        if rng.random() < (share if is_common else 8 * share):
            yield state.copy()
    yield state


def play(bot_classes, rules, seed):
    """Return the state in which a game between bots ends, won or at the turn limit."""
    state, rng = State(len(bot_classes), rules), Random(seed)
    bots = [seated(bot, seat, rng.getrandbits(32)) for seat, bot in enumerate(bot_classes)]
    while not state.is_over and state.turn <= TURN_LIMIT:
        legal = state.legal_actions()
        if state.is_chance:
            state.apply(random_action(state, rng))
        else:
            state.apply(bots[state.active].decide(state.copy()) if len(legal) > 1 else legal[0])
    return state
