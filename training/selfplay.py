"""Many games played in step, and what they teach the network.

This is TD(lambda) with the luck taken out. A position before a roll learns from the average
over all rolls, not from the one that came up; later turns add only their own surprises.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mk_tourney.bots import Action, Rules, State
from mk_tourney.bots.house.champion.features import Tables, read
from mk_tourney.bots.house.champion.network import Network
from mk_tourney.bots.house.champion.rolls import outcomes
from training.league import new_game

Chances = NDArray[np.float64]  # [seat, table]
Seats = NDArray[np.intp]

TRACE = 0.8  # lambda, for each half of a turn
CURIOSITY = 0.004  # noise on the chances of the learner's builds
WHIM = 0.03  # the share of its builds that are random
MOST_ROUNDS = 80
_ROWS_AT_ONCE = 768  # stays in the processor's cache

_ROLL = (Action.parse("roll 1"), Action.parse("roll 2"))
_KEEP, _SEVEN = Action.parse("keep"), Action.parse("dice 3 4")
# The rolls open to a town: without a Train Station, with one, and with an Amusement Park too.
_MENUS = [[outcomes(1, False), two] for two in ({}, outcomes(2, False), outcomes(2, True))]
_ROLLS = [[*one, *two] for one, two in _MENUS]
_SIZES = np.array([len(rolls) for rolls in _ROLLS])
_ODDS = np.array(
    [
        [[dice.get(roll, 0.0) for roll in rolls] + [0.0] * (21 - len(rolls)) for dice in menu]
        for menu, rolls in zip(_MENUS, _ROLLS, strict=True)
    ]
)


class Lesson(NamedTuple):
    """Positions, the champion's seat in each, and the chances to learn for them."""

    tables: Tables
    me: Seats
    targets: Chances


class _Turn(NamedTuple):
    me: Seats
    before_roll: Tables
    expected: Chances  # over all rolls
    before_build: Tables
    rolled: Chances
    regret: Chances  # what the best build would have added
    built: Chances
    goes_on: NDArray[np.bool_]


class Arena:
    """Games at one size of table. One that ends is replaced by a new one."""

    def __init__(self, seats: int, rule_sets: Sequence[Rules], games: int, seed: str) -> None:
        self._seats = seats
        self._rule_sets = rule_sets
        self._rng = Random(seed)
        self._noise = np.random.default_rng(self._rng.getrandbits(64))
        self._games = [new_game(seats, rule_sets, self._rng) for _ in range(games)]
        self._surveys = [self._go_to_roll(game.state).survey() for game in self._games]
        self.finished = 0

    def play(self, network: Network, turns: int) -> Lesson:
        history = [self._play_turn(network) for _ in range(turns)]
        tables, targets, me = [], [], []
        later = history[-1].built
        for turn in reversed(history):
            at_build = turn.built + turn.regret + TRACE * turn.goes_on * (later - turn.built)
            later = turn.expected + TRACE * (at_build - turn.rolled)
            tables += [turn.before_build, turn.before_roll]
            targets += [at_build, later]
            me += [turn.me, turn.me]
        return Lesson(np.concatenate(tables), np.concatenate(me), np.hstack(targets))

    def _play_turn(self, network: Network) -> _Turn:
        me = np.array([game.me for game in self._games])
        before_roll = read(b"".join(self._surveys), self._seats)
        expected, before_build, rolled = self._roll(network, me)
        regret = self._build(network, me)
        self._surveys = [game.state.survey() for game in self._games]
        built = _rate(network, read(b"".join(self._surveys), self._seats), me)
        return _Turn(me, before_roll, expected, before_build, rolled, regret, built, self._renew())

    def _roll(self, network: Network, me: Seats) -> tuple[Chances, Tables, Chances]:
        """Roll in every game, choosing dice and re-rolls by value, and stop at the build."""
        states = [game.state for game in self._games]
        menus, radios, surveys = zip(*map(_survey_rolls, states), strict=True)
        tables = read(b"".join(surveys), self._seats)
        sizes = _SIZES[list(menus)]
        rows = (sizes.cumsum() - sizes)[:, None] + np.minimum(np.arange(21), sizes[:, None] - 1)
        chances = _rate(network, tables, me.repeat(sizes))
        games = np.arange(len(states))
        rollers = chances[np.array([state.active for state in states])[:, None], rows][:, None]

        odds = _ODDS[list(menus)]  # [game, dice, roll]
        is_poor = rollers < (odds * rollers).sum(axis=2, keepdims=True)
        rejected = odds * is_poor * np.array(radios)[:, None, None]
        odds = odds - rejected + odds * rejected.sum(axis=2, keepdims=True)
        dice = (odds * rollers).sum(axis=2).argmax(axis=1)
        odds = odds[games, dice]
        ladder = odds.cumsum(axis=1)
        picks = (ladder <= self._noise.random((len(states), 1)) * ladder[:, -1:]).sum(axis=1)

        for state, menu, two, pick in zip(
            states, menus, dice.tolist(), picks.tolist(), strict=True
        ):
            state.apply(_ROLL[two])
            state.apply(_ROLLS[menu][pick])
            _go_to_build(state)
        picked = rows[games, picks]
        return (chances[:, rows] * odds).sum(axis=2), tables[picked], chances[:, picked]

    def _build(self, network: Network, me: Seats) -> Chances:
        """Build in every game, and return what the learner gave up in order to explore."""
        regret = np.zeros((self._seats, len(me)))
        waiting = []
        for number, game in enumerate(self._games):
            state = game.state
            actions = state.legal_actions()
            builder = game.builders[state.active]
            if len(actions) > 1 and builder is None:
                waiting.append((number, game, actions))
            else:
                state.apply(actions[0] if builder is None else builder(state))
        if not waiting:
            return regret

        surveys = b"".join([game.state.survey(actions) for _, game, actions in waiting])
        sizes = np.array([len(actions) for _, _, actions in waiting])
        active = np.array([game.state.active for _, game, _ in waiting])
        surveyed = read(surveys, self._seats)
        chances = _rate(network, surveyed, active.repeat(sizes))
        starts = sizes.cumsum() - sizes
        rows = starts[:, None] + np.minimum(np.arange(sizes.max()), sizes[:, None] - 1)
        own = chances[active[:, None], rows]
        best = own.argmax(axis=1)
        # Scaled down in games that are all but decided, where every difference is small.
        doubt = 4 * own.max(axis=1) * (1 - own.max(axis=1))
        noise = self._noise.gumbel(0, CURIOSITY, (len(surveyed),))[rows] * doubt[:, None]
        curious = (own + noise).argmax(axis=1)

        choices = best.tolist()
        for at, (_, game, actions) in enumerate(waiting):
            if game.state.active == game.me:
                if game.state.turn <= game.guided_turns:
                    choices[at] = actions.index(game.guide(game.state))
                elif self._rng.random() < WHIM:
                    choices[at] = self._rng.randrange(len(actions))
                else:
                    choices[at] = curious[at]
            game.state.apply(actions[choices[at]])
        numbers = [number for number, _, _ in waiting]
        regret[:, numbers] = chances[:, starts + best] - chances[:, starts + choices]
        return regret

    def _renew(self) -> NDArray[np.bool_]:
        """Bring every game to its next roll, and say which were not replaced."""
        goes_on = np.ones(len(self._games), np.bool_)
        for number, game in enumerate(self._games):
            if game.state.is_over or game.state.turn > MOST_ROUNDS * self._seats:
                goes_on[number] = False
                self.finished += 1
                fresh = self._games[number] = new_game(self._seats, self._rule_sets, self._rng)
                self._surveys[number] = self._go_to_roll(fresh.state).survey()
            else:
                self._go_to_roll(game.state)
        return goes_on

    def _go_to_roll(self, state: State) -> State:
        while state.decision != "roll":
            if state.is_chance:
                draws, odds = zip(*state.chance_outcomes(), strict=True)
                state.apply(self._rng.choices(draws, odds)[0])
            else:
                state.apply(state.suggested_action())
        return state


def _survey_rolls(state: State) -> tuple[int, bool, bytes]:
    """Return the roller's menu, whether it may roll again, and the table after each roll."""
    town = state.me
    menu = 1 + town.has("amusement_park") if town.has("train_station") else 0
    survey = b""
    for roll, landings in zip(_ROLL, _MENUS[menu], strict=True):
        if landings:
            rolling = state.copy()
            rolling.apply(roll)
            survey += rolling.survey(landings)
    return menu, town.has("radio_tower"), survey


def _go_to_build(state: State) -> None:
    """Play out a roll as `State.survey` does."""
    while (step := state.decision) != "build":
        state.apply(
            _KEEP if step == "reroll" else _SEVEN if step == "dice" else state.suggested_action()
        )


def _rate(network: Network, tables: Tables, me: Seats) -> Chances:
    size = _ROWS_AT_ONCE // tables.shape[1]
    starts = range(0, len(tables), size)
    return np.hstack([network.chances(tables[at : at + size], me[at : at + size]) for at in starts])
