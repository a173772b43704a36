"""Whatever a caller passes, the engine raises an exception or plays on soundly."""

import contextlib
import copy
import inspect
import itertools
import pickle
from random import Random

import pytest
from invariants import check_state, round_trips
from sample_games import RULE_SETS, label, random_steps, sample_states, scaled

from mk_tourney.engine import Action, IllegalAction, Rules, ShoppingList, State, Town

ODD_VALUES = [
    *(None, True, -1, 0, 1, 2, 5, 15, 16, 63, 255, 256, 2**31, 2**32 + 1, 2**64, -(2**63) - 1),
    *(1.0, float("nan"), "", "cafe", "airport", "tuna_boat", "build", "\0", "\ud800", b"\1\2\0"),
    *([], [None], [6, 6], ["cafe"], ("cafe", 2**40), {}, {"cafe": -1}, {1: 1}, object(), State),
]
REFUSALS = (TypeError, ValueError)


def assert_plays_on(state, rng):
    for step, _ in enumerate(random_steps(state, rng)):
        if step < 4:
            check_state(state)
            assert all(twin == state for twin in round_trips(state)[2:4])
            str(state), state.expected_income(2)
            assert state.is_chance or state.suggested_action() in state.legal_actions()
    check_state(state)


def samples(rules):
    return list(sample_states(rules, 3, seed=7, share=0.02))


def mutate(value, rng):
    """Change, drop or add one entry somewhere inside a position."""
    keys = list(value) if isinstance(value, dict) else list(range(len(value)))
    key = "mid_turn" if "mid_turn" in keys and rng.random() < 0.5 else rng.choice(keys)
    if isinstance(value[key], dict | list) and value[key] and rng.random() < 0.85:
        mutate(value[key], rng)
    elif rng.random() < 0.2:
        del value[key]
    elif isinstance(value[key], bool):
        value[key] = not value[key]
    elif key == "step":
        value[key] = rng.choice(["roll", "dice", "reroll", "plus", "give", "build", "draw", "tv"])
    else:
        value[key] = copy.deepcopy(rng.choice(ODD_VALUES))


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_a_mutated_position_is_refused_or_sound(rules):
    rng, states, accepted = Random(8), samples(rules), 0
    tries = scaled(150, 60)
    for _ in range(tries):
        position = rng.choice(states).to_dict()
        mutate(position, rng)
        try:
            state = State.from_dict(position)
        except ValueError:
            continue
        accepted += 1
        assert_plays_on(state, rng)
    assert 0 < accepted < tries


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_mutated_bytes_are_refused_or_sound(rules):
    rng, states, accepted = Random(9), samples(rules), 0
    tries = scaled(500, 150)
    for _ in range(tries):
        data = bytearray(rng.choice(states).to_bytes())
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(11 if rng.random() < 0.7 else len(data))
            data[at] = rng.choice([rng.randrange(16), data[at] ^ 1 << rng.randrange(8), 255])
        try:
            state = State.from_bytes(data)
        except ValueError:
            continue
        accepted += 1
        assert state.to_bytes() == data
        assert_plays_on(state, rng)
    assert 0 < accepted < tries


def test_bytes_of_the_wrong_length_are_refused():
    data = State(5, RULE_SETS[-1]).to_bytes()
    for wrong in [*(data[:length] for length in range(len(data))), data + b"\0"]:
        with pytest.raises(ValueError, match="these bytes"):
            State.from_bytes(wrong)


def town(**changes):
    return {"coins": 3, "cards": {"wheat_field": 1, "bakery": 1}, "landmarks": []} | changes


def at(first=None, **more):
    return {"players": [first or town(), town()]} | more


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ([], "must be a dictionary"),
        ({"players": [town()]}, "2 to 4 players"),
        ({"players": [town()] * 5}, "5 with an expansion"),
        (at(actve=1), "did you mean 'active'"),
        (at(active=2), "active must be"),
        (at(rules={"market": "ten"}), "market must be one of"),
        (at(town(coins=-1)), r"players\[0\].coins"),
        (at(town(coins=True)), "whole number"),
        (at(town(cards={"caffe": 1})), "did you mean 'cafe'"),
        (at(town(cards={"winery": 1})), "not in this game"),
        (at(town(cards={"mine": 7})), "hold 7 of mine"),
        (at(town(cards={"stadium": 2})), "more than one stadium"),
        (at(town(closed={"bakery": 1})), "at most 0 closed bakery"),
        (at(town(invested=1)), "without a tech_startup"),
        (at(town(landmarks=["radio_tower"] * 2)), "twice"),
        (at(deck={"mine": 1}), "no deck"),
        (at(mid_turn={"step": "reroll", "dice": [3]}), "cannot be at this step"),
        (
            at(town(landmarks=["radio_tower"]), mid_turn={"step": "reroll", "dice": [3, 4]}),
            "cannot be at this step",
        ),
        (
            at(rules={"market": "ten_piles"}, mid_turn={"step": "dice", "dice_count": 1}),
            "market must be filled",
        ),
    ],
)
def test_a_malformed_position_is_explained(position, message):
    with pytest.raises(ValueError, match=message):
        State.from_dict(position)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no verb"),
        ("biuld cafe", "did you mean 'build'"),
        ("build Cafe", "did you mean 'cafe'"),
        ("build", "has 0 words, not 1"),
        ("dice 7", "expected 1 or 2"),
        ("swap stadium 1 cafe", "'stadium' does not fit"),
        ("build mine", "costs 6 and seat 0 has 3"),
        ("build winery", "not in play"),
        ("roll 1", "the build step allows"),
    ],
)
def test_a_wrong_action_is_explained(text, message):
    state = State.from_dict(at(mid_turn={"step": "build", "dice": [6]}))
    with pytest.raises(IllegalAction, match=message):
        state.apply(Action.parse(text))


@pytest.mark.parametrize(
    "call",
    [
        lambda: State(1),
        lambda: State(2.0),
        lambda: State(2, {"market": "full"}),
        lambda: State().apply("roll 1"),
        lambda: State().apply(None),
        lambda: State().roll_income(0),
        lambda: State().roll_income(15),
        lambda: State().roll_income(2**32 + 1),
        lambda: State().expected_income(3),
        lambda: State().playout(1.5),
        lambda: State().playout(0, [None]),
        lambda: State().playout(0, ["cafe", None]),
        lambda: State().next_purchase(None),
        lambda: State().me.income_per_round("winery"),
        lambda: State().me.count(3),
        lambda: State().me.cards["wheat"],
        lambda: State().market["Cafe"],
        lambda: ShoppingList(["cafe", "ranch"]),
        lambda: ShoppingList(("cafe", 0)),
        lambda: ShoppingList(*["cafe"] * 65),
        lambda: Rules(expansions="harbor"),
        lambda: Rules(swap_optional=1),
        lambda: Action("keep"),
        lambda: Town(),
    ],
)
def test_a_wrong_argument_is_refused(call):
    with pytest.raises(REFUSALS):
        call()


def public_members(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def test_no_argument_to_any_method_does_harm():
    state = samples(RULE_SETS[-1])[-2]
    before = state.to_bytes()
    calls = [State, ShoppingList, Rules, Action.parse] + [
        getattr(thing, name)
        for thing in (state, state.me)
        for name in public_members(thing)
        if inspect.isroutine(getattr(thing, name))
    ]
    pairs = [(first, second) for first in (2, "cafe") for second in ODD_VALUES]
    for call, arguments in itertools.product(calls, [*zip(ODD_VALUES), *pairs]):
        with contextlib.suppress(*REFUSALS):
            call(*arguments)
    assert state.to_bytes() == before


@pytest.mark.parametrize("kind", [State, Town, Action, ShoppingList, Rules])
def test_an_object_that_skipped_init_does_no_harm(kind):
    blank = kind.__new__(kind)
    uses = [str, repr, hash, copy.copy, pickle.dumps, lambda it: it == it, lambda it: State(2, it)]
    uses += [State().apply, State().payments, State().next_purchase]
    uses += [lambda it: State().playout(0, it)]
    for name in public_members(kind):
        uses.append(lambda it, name=name: getattr(it, name))
        for arguments in (), (1,), ("cafe",), (Action.parse("roll 1"),):
            uses.append(lambda it, name=name, arguments=arguments: getattr(it, name)(*arguments))
    for use in uses:
        with contextlib.suppress(*REFUSALS, AttributeError):
            use(blank)
    check_state(State())
    assert State().decision == "roll"


def test_actions_that_change_the_state_while_they_are_listed_are_refused():
    state = State()

    def stale():
        yield Action.parse("roll 1")
        state.apply(Action.parse("roll 1"))

    with pytest.raises(IllegalAction):
        state.survey(stale())


def test_a_copied_town_stands_still_and_equal_lists_are_equal():
    state = State()
    before = copy.deepcopy(state.me)
    for text in "roll 1", "dice 1":
        state.apply(Action.parse(text))
    assert (before.coins, state.me.coins) == (3, 4)
    assert len({ShoppingList("cafe"), ShoppingList(("cafe", 1)), ShoppingList("mine")}) == 2
