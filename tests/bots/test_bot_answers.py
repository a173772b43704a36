"""What a `Bot` answers by default, and how its methods' answers become actions."""

import dataclasses
from random import Random

import pytest
from sample_games import RULE_SETS, label, play, sample_states, scaled, table_sizes

from mk_tourney.bots import CARDS, Action, Bot, Rules
from mk_tourney.bots.bot import seated
from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.bots.testing import ask, position
from mk_tourney.engine import IllegalAction

STATION = ["train_station"]
CHEESE = {"ranch": 3, "cheese_factory": 2}
FREE_REROLL = Rules(reroll_same_dice=False)


def answering(**answers):
    methods = {name: lambda *_, answer=answer: answer for name, answer in answers.items()}
    return type("Fixed", (Bot,), methods)


@pytest.mark.parametrize(
    ("decision", "table", "expected"),
    [
        ("build", {"coins": 3}, "build none"),
        ("build", {"coins": 17}, "build amusement_park"),
        ("roll", {}, "roll 1"),
        ("roll", {"cards": CHEESE}, "roll 2"),
        ("reroll", {"dice": [1]}, "keep"),
        ("reroll", {"dice": [5]}, "reroll 1"),
        ("reroll", {"dice": [2, 3], "cards": CHEESE}, "reroll 2"),
        ("reroll", {"cards": CHEESE, "landmarks": STATION, "rules": FREE_REROLL}, "reroll 2"),
        ("tv", {"opponents": [{"coins": 1}, {"coins": 9}, {"coins": 4}]}, "tv 2"),
        (
            "swap",
            {"cards": {"mine": 1}, "opponents": [{"cards": {"forest": 1}}]},
            "swap mine 1 forest",
        ),
        ("swap", {"opponents": [{"cards": {"bakery": 0}}]}, "swap none"),
        ("plus", {"cards": {"farmers_market": 1}}, "plus 2"),
        ("plus", {"cards": {"apple_orchard": 1}}, "plus 0"),
        ("demolish", {}, "demolish train_station"),
        ("give", {"opponents": [{"landmarks": STATION}, {}]}, "give moving_company 2"),
        ("renovate", {"opponents": [{"cards": {"mine": 3}}]}, "renovate mine"),
        ("exhibit", {}, "exhibit none"),
        ("exhibit", {"cards": {"mine": 2}}, "exhibit mine"),
        ("invest", {"landmarks": STATION}, "invest 1"),
        ("invest", {"landmarks": STATION, "invested": 5}, "invest 0"),
        ("invest", {}, "invest 0"),
    ],
)
def test_defaults_are_sensible(decision, table, expected):
    assert ask(Bot, position(decision, **table)) == expected


def plain_answer(action):
    """Return what the method for an action would say, as the API reference describes it."""
    if action.verb in ("keep", "reroll"):
        return action.verb == "reroll"
    if action.verb in ("plus", "invest"):
        return bool(action.arguments[0])
    return action.arguments if len(action.arguments) > 1 else action.arguments[0]


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_every_legal_action_can_be_answered_and_the_default_is_the_suggestion(rules):
    rng = Random(0)
    for state in sample_states(rules, rules.max_players, 1, scaled(0.1, 0.03)):
        if state.is_over or state.is_chance:
            continue
        assert ask(Bot, state) == str(state.suggested_action())
        legal = state.legal_actions()
        for action in rng.sample(legal, min(3, len(legal))):
            for answer in plain_answer(action), action:
                bot = answering(**{QUESTIONS[state.decision].method: answer})
                assert ask(bot, state) == str(action)


def test_a_free_reroll_asks_how_many_dice_unless_the_answer_says():
    state = position("reroll", landmarks=STATION, rules=FREE_REROLL)
    assert ask(answering(choose_reroll=True, choose_dice=2), state) == "reroll 2"
    assert ask(answering(choose_reroll=True, choose_dice=1), state) == "reroll 1"
    explicit = answering(choose_reroll=Action.parse("reroll 1"), choose_dice=2)
    assert ask(explicit, state) == "reroll 1"


@pytest.mark.parametrize(
    ("decision", "answer", "message"),
    [
        ("build", "caffe", "choose_build must return .*did you mean 'cafe'"),
        ("build", "Wheat Field", "not 'Wheat Field' .did you mean 'wheat_field'"),
        ("build", CARDS["ranch"], "not a Card: return its .id"),
        ("build", "mine", "mine costs 6"),
        ("build", ["cafe", 2], "choose_build must return"),
        ("roll", None, "choose_dice must return 1 or 2, not None"),
        ("roll", True, "choose_dice must return 1 or 2, not True"),
        ("reroll", None, "choose_reroll must return True or False"),
        ("tv", 0, "'tv 0' is illegal"),
        ("swap", ("bakery", "wheat_field"), "choose_swap must return"),
        ("plus", 2, "choose_plus_two must return True or False"),
        ("demolish", None, "choose_demolition must return a landmark"),
        ("give", "bakery", "choose_gift must return"),
        ("invest", "yes", "choose_invest must return True or False"),
    ],
)
def test_a_wrong_answer_is_explained(decision, answer, message):
    with pytest.raises(IllegalAction, match=message):
        ask(answering(**{QUESTIONS[decision].method: answer}), position(decision, players=3))


def test_seat_and_rng_are_ready_in_a_bots_own_init():
    class Early(Bot):
        def __init__(self):
            self.seen = self.seat, self.rng.random()

    assert seated(Early, 2, 7).seen == (2, Random(7).random())


def test_a_frozen_dataclass_can_be_a_bot():
    @dataclasses.dataclass(frozen=True)
    class Frozen(Bot):
        favourite: str = "cafe"

        def choose_build(self, state):
            return self.rng.choice([self.favourite])

    assert ask(Frozen, position()) == "build cafe"


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_a_bot_that_only_chooses_what_to_build_finishes_every_game(rules):
    class Collector(Bot):
        def choose_build(self, state):
            return self.rng.choice([*state.buildable, None])

    for players in table_sizes(rules)[:: scaled(1, 3)]:
        assert play([Collector] * players, rules, seed=players).is_over


def test_the_default_gift_is_a_loan():
    assert ask(Bot, position("give", cards={"loan_office": 1})) == "give loan_office 1"
