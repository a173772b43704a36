"""The engine from Python, beside OpenSpiel's `pig`. Each figure is the best of several tries."""

import time
import timeit
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from mk_tourney.engine import Rules, State

_TRIES = 5


class RandomPlay(NamedTuple):
    seconds_a_step: float
    games_a_second: float


def pig_opening() -> Any:
    import pyspiel

    return pyspiel.load_game("pig").new_initial_state()


def pig_from_python(games: int = 2000) -> RandomPlay:
    opening, choice = pig_opening(), Random(1).choice

    def play() -> int:
        steps = 0
        for _ in range(games):
            state = opening.clone()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
                steps += 1
        return steps

    return _fastest(play, games)


def ours_from_python(games: int = 3000, tries: int = _TRIES) -> RandomPlay:
    """The bare loop. In the base game every outcome of chance is equally likely."""
    opening, choice = State(2), Random(1).choice

    def play() -> int:
        steps = 0
        for _ in range(games):
            state = opening.copy()
            while not state.is_over:
                state.apply(choice(state.legal_actions()))
                steps += 1
        return steps

    return _fastest(play, games, tries)


def playouts_a_second(rules: Rules, games: int = 20_000) -> float:
    opening = State(2, rules)
    return _fastest(lambda: len([opening.playout(n) for n in range(games)]), games).games_a_second


def turns_a_game(rules: Rules, games: int = 3000) -> float:
    """A playout does not say how long it was, so count the turns of the same kind of game."""
    rng, turns = Random(1), 0
    for _ in range(games):
        state = State(2, rules)
        while not state.is_over:
            state.apply(rng.choice(state.legal_actions()))
        turns += state.turn
    return turns / games


def seconds_a_call(call: Callable[[], object], calls: int = 300_000) -> float:
    return min(timeit.repeat(call, number=calls, repeat=_TRIES)) / calls


def _fastest(play: Callable[[], int], games: int, tries: int = _TRIES) -> RandomPlay:
    results = []
    for _ in range(tries):
        started = time.perf_counter()
        steps = play()
        seconds = time.perf_counter() - started
        results.append(RandomPlay(seconds / steps, games / seconds))
    return min(results)
