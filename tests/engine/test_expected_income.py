"""Forecasts, against what real play brings and against sums worked out from the cards."""

import itertools

import pytest
from sample_games import RULE_SETS, label, sample_states, scaled

from mk_tourney.bots.testing import position
from mk_tourney.engine import CARDS, LANDMARKS, Action

THROWS = {dice: list(itertools.product(range(1, 7), repeat=dice)) for dice in (1, 2)}


def really_gained(state, faces, plus):
    """Play a roll out as `roll_income` describes, and return the net coins."""
    state, seat, gained = state.copy(), state.active, 0
    state.apply(Action.parse(f"roll {len(faces)}"))
    action = Action.parse("dice " + " ".join(map(str, faces)))
    while True:
        for payment in state.payments(action):
            if payment.cause != "city_hall":
                gained += payment.coins * ((payment.payee == seat) - (payment.payer == seat))
        if action.verb == "demolish":
            gained -= LANDMARKS[action.arguments[0]].cost
        if action.verb == "give":
            gained -= CARDS[action.arguments[0].removesuffix(":closed")].cost
        state.apply(action)
        if state.decision == "build":
            return gained
        fixed = {"reroll": "keep", "plus": f"plus {plus}", "dice": "dice 3 4"}
        fixed |= {"exhibit": "exhibit none"}
        if state.decision in fixed:
            action = Action.parse(fixed[state.decision])
        else:
            action = state.suggested_action()  # a swap comes last on a 6, and moves no coins


@pytest.mark.parametrize("rules", RULE_SETS[::3], ids=label)
def test_forecasts_match_real_play(rules):
    checked = 0
    games = [sample_states(rules, players, 6, scaled(0.15, 0.08)) for players in (2, 3, 4)]
    for state in itertools.chain(*games):
        if state.decision != "roll":
            continue
        for dice in range(1, len(state.legal_actions()) + 1):
            best = []
            for faces in THROWS[dice]:
                additions = (0, 2) if sum(faces) >= 10 and state.me.has("harbor") else (0,)
                gains = [really_gained(state, faces, plus) for plus in additions]
                assert gains == [state.roll_income(sum(faces) + plus) for plus in additions]
                best.append(max(gains))
            assert state.expected_income(dice) == pytest.approx(sum(best) / len(best))
            checked += dice == 2
    assert checked


def test_income_per_round_counts_every_players_turn():
    me = position(players=3).me
    start = 3 * 1 / 6 + 2 / 6  # a wheat field on three turns, and a bakery on one
    assert me.income_per_round() == pytest.approx(start)
    assert me.income_per_round("cafe") == pytest.approx(start + 2 * 1 / 6)
    assert me.income_per_round("stadium") == pytest.approx(start + 2 * 2 / 6)
    assert me.income_per_round("shopping_mall") == pytest.approx(start + 2 / 6)
    assert me.income_per_round("mine") == pytest.approx(start)  # nobody can roll a 9
