"""Seeded games that the compiled and the interpreted build must both repeat exactly.

After a deliberate change, record them again, and read the diff: `PYTHONPATH=tests python <this
file>`. If more than advice changed, so did the rules or the encoding: raise RULES_REVISION.
"""

import itertools
from pathlib import Path
from random import Random

import pytest
from sample_games import EVERY_RULES, RULE_SETS, label, random_steps

from mk_tourney.engine import ShoppingList, State

RECORDS = Path(__file__).with_name("recorded_games")
PLAN = ShoppingList(("ranch", 4), ("cheese_factory", 2), "train_station", "tv_station", "winery")


def record(rules):
    variants = [other for other in EVERY_RULES if label(other) == label(rules)]
    games = lines_of(2, variants[0]), lines_of(rules.max_players, variants[-1])
    return "".join(f"{line}\n" for line in itertools.chain(*games))


def lines_of(players, rules):
    state = State(players, rules)
    yield f"== {players} players, {rules.to_dict()}"
    yield f"random playouts: {[state.playout(seed) for seed in (0, 1, -1, 2**70)]}"
    yield f"planned playouts: {[state.playout(seed, PLAN) for seed in range(3)]}"
    steps = enumerate(random_steps(state, Random(players)))
    for turn, moves in itertools.groupby(steps, lambda _: state.turn):
        yield f"{turn}: " + "; ".join(told(state, action, step % 10 == 0) for step, action in moves)
    yield f"end: {state.to_dict()['players']}"
    yield f"bytes: {state.to_bytes().hex()}"


def told(state, action, with_advice):
    paid = [f"{p.payer}>{p.payee} {p.coins}/{p.owed} {p.cause}" for p in state.payments(action)]
    text = f"{action} ({', '.join(paid).replace('None', 'bank')})" if paid else str(action)
    if with_advice and not state.is_chance:
        income = state.expected_income(2), state.me.income_per_round("mine")
        text += f" [advice: {state.suggested_action()}, {state.next_purchase(PLAN)}, {income}]"
    return text


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_games_go_as_recorded(rules):
    assert record(rules).splitlines() == (RECORDS / f"{label(rules)}.txt").read_text().splitlines()


if __name__ == "__main__":
    for rules in RULE_SETS:
        (RECORDS / f"{label(rules)}.txt").write_text(record(rules))
