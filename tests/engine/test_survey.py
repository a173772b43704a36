"""`State.survey`, against the same facts read through plain names."""

import itertools

import numpy as np
import pytest
from sample_games import RULE_SETS, label, sample_states, scaled

from mk_tourney.bots.testing import position
from mk_tourney.engine import CARDS, LANDMARKS, Action, IllegalAction, State

SETTLED = ("roll", "build", "draw", "invest", None)


def rows(state, actions=None):
    table = np.frombuffer(state.survey(actions), np.int8).reshape(-1, len(State.survey_columns()))
    return [dict(zip(State.survey_columns(), row, strict=True)) for row in table.tolist()]


def states(rules):
    share = scaled(0.1, 0.02)
    return itertools.chain(*[sample_states(rules, n, 3, share) for n in (2, rules.max_players)])


def played_out(state, action):
    state = state.copy()
    state.apply(action)
    while state.decision not in SETTLED and state.dice:
        fixed = {"reroll": "keep", "dice": "dice 3 4"}.get(state.decision)
        state.apply(Action.parse(fixed) if fixed else state.suggested_action())
    return state


@pytest.mark.parametrize("rules", RULE_SETS[::2], ids=label)
def test_columns_hold_what_they_name(rules):
    for state in states(rules):
        if state.decision not in SETTLED:
            continue
        for town, row in zip(state.towns, rows(state), strict=True):
            expected = {item: town.count(item) for item in (*CARDS, *LANDMARKS)}
            expected |= {f"market:{card}": state.market[card] for card in CARDS}
            expected |= {name: town.closed[name[7:]] for name in row if name.startswith("closed:")}
            expected |= {
                "coins": min(town.coins, 127),
                "invested": town.invested,
                "cost_to_win": town.cost_to_win,
                "landmarks_left": len(town.landmarks_left),
                "building": town == state.me and state.decision == "build",
            }
            if town == state.me:
                for total in range(1, 15):
                    expected[f"income:{total}"] = max(-127, min(127, state.roll_income(total)))
            assert {name: row[name] for name in expected} == expected


@pytest.mark.parametrize("rules", RULE_SETS[::2], ids=label)
def test_actions_are_played_out_to_the_build_and_change_nothing(rules):
    for state in states(rules):
        before, actions = state.copy(), state.legal_actions()[:8]
        assert state.survey(actions) == b"".join(played_out(state, a).survey() for a in actions)
        assert state == before


def test_the_order_of_play_allows_for_an_extra_turn():
    def order(dice):
        state = position("roll", players=3, landmarks=["amusement_park"])
        for text in "roll 2", f"dice {dice}":
            state.apply(Action.parse(text))
        now, later = rows(state), rows(state, [Action.parse("build none")])
        assert [row["wait"] for row in now] == [row["wait"] for row in later]
        return [(row["wait"], row["extra_turn"]) for row in now]

    assert order("2 3") == [(2, 0), (0, 0), (1, 0)]
    assert order("3 3") == [(0, 1), (1, 0), (2, 0)]


def test_passive_income_follows_the_dice_that_suit_each_roller():
    cheese = {"cards": {"ranch": 2, "cheese_factory": 2}, "landmarks": ["train_station"]}
    me, maker, starter = rows(position(players=3, cards={"mine": 3}, opponents=[cheese]))
    assert [row["dice"] for row in (me, maker, starter)] == [1, 2, 1]
    assert me["passive"] == 6 * 15 * 4 // 36 + 1  # mines on two dice, the wheat field on one


def test_large_figures_stop_at_127():
    me, _ = rows(position(coins=5000, opponents=[{"cards": {"members_only_club": 1}}],
                          landmarks=["train_station", "shopping_mall", "radio_tower"]))  # fmt: skip
    assert (me["coins"], me["income:12"]) == (127, -127)


def test_bad_actions_are_refused():
    state = State()
    assert state.survey([]) == b""
    with pytest.raises(IllegalAction):
        state.survey([Action.parse("roll 1"), Action.parse("build cafe")])
    for wrong in (["roll 1"], [None], [-1], 3, Action.parse("roll 1")):
        with pytest.raises(TypeError):
            state.survey(wrong)
