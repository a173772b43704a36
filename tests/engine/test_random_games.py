"""Properties of seeded random games."""

import contextlib
from collections import Counter
from random import Random

import pytest
from invariants import check_state, check_step, round_trips
from sample_games import (
    EVERY_RULES,
    RULE_SETS,
    label,
    random_action,
    random_steps,
    sample_states,
    scaled,
    table_sizes,
)

from mk_tourney.engine import CARDS, LANDMARKS, Action, IllegalAction, ShoppingList, State

each_rule_set = pytest.mark.parametrize("rules", RULE_SETS, ids=label)


def states_of(rules, share):
    """Sample one game at each table size, with the other options varied too."""
    rng = Random(label(rules))
    variants = [other for other in EVERY_RULES if label(other) == label(rules)]
    for players in table_sizes(rules):
        yield from sample_states(rng.choice(variants), players, rng.random(), share)


@each_rule_set
def test_invariants_hold_with_every_combination_of_options(rules):
    rng = Random(1)
    for seed, variant in enumerate(EVERY_RULES):
        if label(variant) != label(rules):
            continue
        sizes = table_sizes(rules)
        for players in scaled(sizes, [sizes[seed % len(sizes)]]):
            for state in sample_states(variant, players, 10 * seed + players, 0.005):
                check_state(state)
                if not state.is_over:
                    check_state(check_step(state, random_action(state, rng)))


@each_rule_set
def test_invariants_hold_after_every_step(rules):
    state = State(2 + RULE_SETS.index(rules) % (rules.max_players - 1), rules)
    for action in random_steps(state, Random(2)):
        check_state(check_step(state, action))


@each_rule_set
def test_a_round_trip_in_mid_turn_plays_on_alike(rules):
    for state in states_of(rules, scaled(0.015, 0.004)):
        for twin in round_trips(state):
            assert twin == state and twin.to_dict() == state.to_dict()
            original, rng = state.copy(), Random(3)
            for _, action in zip(range(8), random_steps(original, rng), strict=False):
                assert twin.legal_actions() == original.legal_actions()
                assert twin.to_bytes() == original.to_bytes()
                twin.apply(action)
            assert state.is_over or twin != state  # and so the twin shares nothing with it


def test_samples_reach_every_kind_of_step():
    states = [state for rules in RULE_SETS[-3:] for state in states_of(rules, 0.015)]
    assert {state.decision for state in states} >= {
        *("roll", "dice", "reroll", "demolish", "give", "tv", "swap", "renovate"),
        *("exhibit", "build", "draw", "invest", None),
    }


def parsable(texts):
    actions = []
    for text in texts:
        with contextlib.suppress(IllegalAction):
            actions.append(Action.parse(text))
    return actions


COPIES = [card + suffix for card in CARDS for suffix in ("", ":closed")]
WORDS = [*CARDS, *LANDMARKS, "none", *"0123456"]
VERBS = "roll dice reroll plus demolish tv swap renovate exhibit build draw invest"
SIMPLE = parsable(["keep", *(f"{verb} {word}" for verb in VERBS.split() for word in WORDS)])
LONGER = {
    "dice": parsable(f"dice {first} {second}" for first in "123456" for second in "123456"),
    "give": parsable(f"give {copy} {seat}" for copy in COPIES for seat in range(5)),
    "swap": parsable(f"swap {a} {seat} {b}" for a in COPIES for seat in range(5) for b in COPIES),
}


@each_rule_set
def test_apply_accepts_exactly_the_legal_actions(rules):
    rng = Random(4)
    for state in states_of(rules, 0.004):
        legal, before = state.legal_actions(), state.to_bytes()
        assert len(set(legal)) == len(legal)
        for action in legal:
            assert Action.parse(str(action)) == action
            state.copy().apply(action)
        longer = LONGER.get(state.decision, [])
        tried = {a for a in SIMPLE if a.verb == state.decision or rng.random() < 0.05}
        for action in tried.union(rng.sample(longer, min(len(longer), 60))).difference(legal):
            with pytest.raises(IllegalAction, match="is illegal: "):
                state.apply(action)
        assert state.to_bytes() == before


@each_rule_set
def test_gifts_and_swaps_are_every_pairing_of_movable_copies(rules):
    def copies(town):
        ordinary = [card for card in town.cards if CARDS[card].colour != "purple"]
        opened = [card for card in ordinary if town.cards[card] > town.closed[card]]
        return opened + [f"{card}:closed" for card in town.closed]

    for state in states_of(rules, 0.03):
        if state.decision not in ("give", "swap"):
            continue
        pairs = [(mine, other) for mine in copies(state.me) for other in state.opponents]
        if state.decision == "give":
            expected = {f"give {mine} {other.seat}" for mine, other in pairs}
        else:
            expected = {f"swap {a} {other.seat} {b}" for a, other in pairs for b in copies(other)}
            if state.rules.swap_optional or not expected:
                expected.add("swap none")
        assert set(map(str, state.legal_actions())) == expected


@each_rule_set
def test_advice_is_always_legal(rules):
    rng = Random(5)
    items = [*CARDS, *LANDMARKS]
    for state in states_of(rules, scaled(0.1, 0.03)):
        if state.is_over or state.is_chance:
            with pytest.raises(ValueError, match="no decision is due"):
                state.suggested_action()
            continue
        assert state.suggested_action() in state.legal_actions()
        if state.decision == "build":
            plan = ShoppingList(*[(item, rng.randint(1, 7)) for item in rng.sample(items, 5)])
            legal = [action.arguments[0] for action in state.legal_actions()]
            assert state.next_purchase(plan) in legal
            assert Counter([*state.buildable, None]) == Counter(legal)
            assert {item for item in items if state.can_build(item)} == set(state.buildable)


@each_rule_set
def test_chance_outcomes_have_the_odds_of_dice_and_deck(rules):
    for state in states_of(rules, 0.05):
        odds = dict(state.chance_outcomes())
        assert tuple(odds) == (tuple(state.legal_actions()) if state.is_chance else ())
        if state.decision == "dice":
            assert set(odds.values()) == {1 / len(odds)} and len(odds) in (6, 36)
        elif state.decision == "draw":
            copies = {draw: state.deck[draw.arguments[0]] for draw in odds}
            assert odds == {draw: n / sum(copies.values()) for draw, n in copies.items()}


def test_a_playout_repeats_and_leaves_the_state_alone():
    state, seeds = State(3), range(scaled(300, 20))
    winners = [state.playout(seed) for seed in seeds]
    assert winners == [state.playout(seed) for seed in seeds]
    assert set(winners) == {0, 1, 2}
    assert state == State(3)


def test_a_playout_follows_each_seats_own_list():
    rush = ShoppingList("shopping_mall", ("convenience_store", 6), ("bakery", 4))
    for seat, plans in enumerate([[rush, None], [None, rush]]):
        assert sum(State().playout(seed, plans) == seat for seed in range(40)) >= 34
