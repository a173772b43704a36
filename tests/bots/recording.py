"""Seeded games between house bots, with their moves."""

from random import Random

from sample_games import house_bot, random_action

from mk_tourney.bots import State


def record(names, rules, seed):
    """Return the last state of a game, and its moves."""
    state, rng, moves = State(len(names), rules), Random(seed), []
    bots = [house_bot(name)() for name in names]
    while not state.is_over:
        legal = state.legal_actions()
        if state.is_chance:
            moves.append(random_action(state, rng))
        else:
            moves.append(bots[state.active].decide(state.copy()) if len(legal) > 1 else legal[0])
        state.apply(moves[-1])
    return state, moves
