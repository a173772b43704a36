"""The PettingZoo environment and its encoding."""

import subprocess
import sys

import numpy as np
import pettingzoo.test
import pytest
from sample_games import RULE_SETS, label, sample_states

from mk_tourney.bots import Action, Rules, State
from mk_tourney.bots.rl import Encoding, env
from mk_tourney.bots.testing import position
from mk_tourney.engine import TURN_LIMIT, IllegalAction

# PettingZoo gives this advice to every masked environment but those that it lists by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably"
)


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_pettingzoos_own_tests_pass(rules):
    players = 2 + RULE_SETS.index(rules) % (rules.max_players - 1)
    pettingzoo.test.api_test(env(players, rules), num_cycles=30)
    pettingzoo.test.seed_test(lambda: env(players, rules), num_cycles=10)


@pytest.mark.parametrize("rules", RULE_SETS[2::3], ids=label)
def test_the_mask_names_exactly_the_legal_actions(rules):
    encoding = Encoding(4, rules)
    for state in sample_states(rules, 4, seed=0, share=0.1):
        named = {encoding.action(state, number) for number in encoding.mask(state).nonzero()[0]}
        assert named == set(() if state.is_chance else state.legal_actions())


def test_an_observation_shows_the_table_from_the_viewers_seat():
    state = position("tv", coins=250, opponents=[{"coins": 10, "cards": {"mine": 3}}, {}])
    encoding = Encoding(3)
    seen = dict(zip(encoding.feature_names, encoding.observe(state, seat=1), strict=True))
    assert (seen["+0 coins"], seen["+0 mine"]) == pytest.approx((10 / 100, 3 / 9))
    assert seen["+2 coins"] == seen["+2 active"] == seen["+2 tv_station"] == 1
    assert seen["decision tv"] == seen["total 6"] == seen["one die"] == 1
    assert seen["+0 active"] == seen["decision build"] == 0
    assert seen["market mine"] == 0.5


def test_every_seat_sees_the_same_position_alike():
    state, encoding = position("swap", opponents=[{"cards": {"mine": 1}}, {}]), Encoding(3)
    table = state.to_dict()
    turned = State.from_dict(table | {"active": 2, "players": (table["players"] * 2)[1:4]})
    assert np.array_equal(encoding.observe(state), encoding.observe(turned))
    assert np.array_equal(encoding.mask(state), encoding.mask(turned))
    number = encoding.number(state, Action.parse("swap bakery 1 mine"))
    assert str(encoding.action(turned, number)) == "swap bakery 0 mine"


def test_an_encoding_refuses_another_game():
    with pytest.raises(ValueError, match="is for 2 players"):
        Encoding(2).observe(State(3))
    with pytest.raises(ValueError, match="harbor"):
        Encoding(2).mask(State(2, Rules(["harbor"])))


def play_out(game, policy):
    game.reset(seed=0)
    endings = {}
    for agent in game.agent_iter():
        _, reward, terminated, truncated, _ = game.last(observe=False)
        if terminated or truncated:
            endings[agent] = reward, terminated, truncated
            game.step(None)
        else:
            assert reward == 0 and len(game.game.legal_actions()) > 1
            game.step(game.encoding.number(game.game, policy(game.game)))
    return endings


def test_the_winner_takes_the_reward():
    game = env(3)
    endings = play_out(game, State.suggested_action)
    assert endings.pop(f"player_{game.game.winner}") == (1, True, False)
    assert list(endings.values()) == [(-0.5, True, False)] * 2


def test_a_game_is_cut_off_at_the_turn_limit():
    game = env()
    endings = play_out(game, lambda _: Action.parse("build none"))
    assert list(endings.values()) == [(0, False, True)] * 2
    assert game.game.turn == TURN_LIMIT + 1


def test_an_illegal_action_changes_nothing():
    game = env(render_mode="ansi")
    with pytest.raises(RuntimeError, match="call reset"):
        game.step(0)
    game.reset(seed=0)
    before = game.render()
    for number in -1, 10**6, game.encoding.action_names.index("build radio_tower"):
        with pytest.raises(IllegalAction):
            game.step(number)
    assert game.render() == before


def test_only_the_environment_needs_pettingzoo():
    program = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None  # as if not installed
from mk_tourney.bots import State, rl
print(rl.Encoding().mask(State()).sum())
rl.env()
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout == "1\n"
    assert "'rl' extra" in ran.stderr.splitlines()[-1]
