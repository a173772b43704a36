"""Single turns with model-worked results. `covers` cites the rule numbers of docs/rules.md."""

import json
from pathlib import Path

import pytest
from invariants import check_state, check_step

from mk_tourney.engine import Action, IllegalAction, State

SCENARIOS = json.loads(Path(__file__).with_name("scenarios.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["id"])
def test_scenario(scenario):
    state = State.from_dict(scenario["position"])
    start, steps = state.copy(), list(scenario["steps"])
    while state.turn == start.turn and not state.is_over:
        legal = state.legal_actions()
        for text in scenario.get("illegal", []):
            assert text not in map(str, legal)
            with pytest.raises(IllegalAction):
                state.apply(Action.parse(text))
        is_forced = len(legal) == 1 and not state.is_chance
        action = legal[0] if is_forced else Action.parse(steps.pop(0))
        assert action in legal
        state = check_step(state, action)
        check_state(state)
    assert not steps
    assert summary(state) == summary(start) | scenario["expect"]


def summary(state):
    return {
        "coins": [town.coins for town in state.towns],
        "cards": [dict(town.cards) for town in state.towns],
        "landmarks": [list(town.landmarks) for town in state.towns],
        "closed": [dict(town.closed) for town in state.towns],
        "invested": [town.invested for town in state.towns],
        "market": dict(state.market),
        "active": state.active,
        "extra_turn": state.extra_turn,
        "winner": state.winner,
    }
