"""`position` and `ask`, which bot authors write their unit tests with."""

from random import Random

import pytest
from sample_games import MARKETS, house_bot, random_steps

from mk_tourney.bots import Action, Bot, Rules
from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.bots.testing import ask, position


@pytest.mark.parametrize("decision", QUESTIONS)
def test_every_kind_of_decision_can_be_set_up_and_played_on(decision):
    everything = [Rules(["harbor", "millionaires_row"], market) for market in MARKETS]
    for rules in None, *everything:
        state = position(decision, players=3, rules=rules)
        assert (state.decision, state.active, state.players) == (decision, 0, 3)
        assert len(state.legal_actions()) > 1
        assert all(random_steps(state, Random(0))) and state.is_over


def test_towns_are_as_described():
    state = position(
        coins=9,
        cards={"winery": 2, "bakery": 0},
        closed={"winery": 1},
        landmarks=["shopping_mall"],
        opponents=[{"coins": 0, "landmarks": ["harbor"]}],
        players=3,
    )
    assert state.rules == Rules(["harbor", "millionaires_row"])
    assert state.me.cards == {"wheat_field": 1, "winery": 2} and state.me.closed == {"winery": 1}
    assert [(town.coins, town.landmarks) for town in state.towns] == [
        (9, ("shopping_mall",)),
        (0, ("harbor",)),
        (3, ()),
    ]
    assert state.market["winery"] == 4


def test_a_drawn_market_shows_what_is_asked_for_and_is_filled_up():
    state = position(market={"mine": 3}, rules=Rules(market="ten_piles"))
    assert state.market["mine"] >= 3 and len(state.market) == 10


def test_a_card_that_the_decision_needs_acts():
    state = position("tv", opponents=[{"coins": 9}])
    state.apply(Action.parse("tv 1"))
    assert [town.coins for town in state.towns] == [8, 4, 3]


@pytest.mark.parametrize(
    ("decision", "table", "message"),
    [
        ("biuld", {}, "did you mean 'build'"),
        ("build", {"cards": {"rnach": 1}}, "did you mean 'ranch'"),
        ("build", {"opponents": [{"coin": 1}]}, "did you mean 'coins'"),
        ("build", {"landmarks": "radio_tower"}, "must be a list"),
        ("build", {"market": {"mine": 1}}, "give the copies to an opponent"),
        ("build", {"players": 1}, "2 to 4 players"),
        ("tv", {"dice": [5]}, "cannot be at this step"),
        ("plus", {"rules": Rules()}, "'harbor' is not in this game"),
        ("roll", {"landmarks": ["shopping_mall", "amusement_park", "radio_tower"]}, "is over"),
    ],
)
def test_an_impossible_position_is_explained(decision, table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        position(decision, **table)


def test_ask_protects_the_state_and_checks_the_type():
    class Meddler(Bot):
        def decide(self, state):
            state.apply(Action.parse("build cafe"))
            return "build cafe"

    state = position()
    with pytest.raises(TypeError, match="expected an Action"):
        ask(Meddler, state)
    with pytest.raises(TypeError, match="takes a Bot class"):
        ask(Meddler(), state)
    assert state == position()


def test_the_seed_decides_a_random_bots_answer():
    answers = [ask(house_bot("random"), position(), seed) for seed in [*range(9), *range(9)]]
    assert answers[:9] == answers[9:] and len(set(answers)) > 1


def test_left_to_itself_a_position_has_a_real_choice_and_its_extra_turn():
    assert all(len(position(decision).legal_actions()) > 1 for decision in QUESTIONS)
    state = position(dice=[3, 3], landmarks=["amusement_park"])
    state.apply(Action.parse("build none"))
    assert (state.active, state.extra_turn) == (0, True)
