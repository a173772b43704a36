"""Seeded games that the compiled and the interpreted build must both repeat exactly.

After a deliberate change, record them again: `PYTHONPATH=tests python <this file>`. If the
`random` digests changed, so did the rules or the encoding: consider raising RULES_REVISION.
"""

import hashlib
import json
from pathlib import Path
from random import Random

import pytest
from sample_games import EVERY_RULES, RULE_SETS, label, random_steps

from mk_tourney.engine import ShoppingList, State

RECORD = Path(__file__).with_name("recorded_games.json")
PLAN = ShoppingList(("ranch", 4), ("cheese_factory", 2), "train_station", "tv_station", "winery")


def digests(rules):
    variants = [other for other in EVERY_RULES if label(other) == label(rules)]
    played, advised = hashlib.sha256(), hashlib.sha256()
    for players, variant in (2, variants[0]), (rules.max_players, variants[-1]):
        state = State(players, variant)
        played.update(repr([state.playout(seed) for seed in (0, 1, -1, 2**70)]).encode())
        advised.update(repr([state.playout(seed, PLAN) for seed in range(3)]).encode())
        for step, action in enumerate(random_steps(state, Random(players))):
            played.update(repr((action, state.payments(action), state.to_bytes())).encode())
            if not state.is_chance and step % 5 == 0:
                advice = state.suggested_action(), state.next_purchase(PLAN)
                forecast = state.expected_income(2), state.me.income_per_round("mine")
                advised.update(repr((advice, forecast)).encode())
    return {"random": played.hexdigest()[:16], "advice": advised.hexdigest()[:16]}


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_games_go_as_recorded(rules):
    assert digests(rules) == json.loads(RECORD.read_text())[label(rules)]


if __name__ == "__main__":
    recorded = {label(rules): digests(rules) for rules in RULE_SETS}
    RECORD.write_text(json.dumps(recorded, indent=2) + "\n")
