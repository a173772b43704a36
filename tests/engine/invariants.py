"""What must hold of every state, checked through the public API alone."""

import copy
import json
import pickle
from collections import Counter

from mk_tourney.engine import CARDS, LANDMARKS, State

PURPLE = {card.id for card in CARDS.values() if card.colour == "purple"}
LOW = {card.id for card in CARDS.values() if card.rolls[0] <= 6} - PURPLE
ROWS = {
    "full": [],
    "ten_piles": [(set(CARDS), 10)],
    "five_five_two": [(LOW, 5), (set(CARDS) - LOW - PURPLE, 5), (PURPLE, 2)],
}


def in_play(items, rules):
    return [item.id for item in items.values() if item.expansion in (None, *rules.expansions)]


def check_state(state):
    rules, market, deck = state.rules, state.market, state.deck
    landmarks = set(in_play(LANDMARKS, rules))
    expected = {card: state.players if card in PURPLE else 6 for card in in_play(CARDS, rules)}
    expected["wheat_field"] = expected["bakery"] = 6 + state.players
    found = Counter(market)
    found.update(deck)
    for town in state.towns:
        cards = town.cards
        found.update(cards)
        assert town.coins >= 0 and town.invested >= 0
        assert all(cards[card] <= 1 for card in PURPLE & cards.keys())
        for card, closed in town.closed.items():
            assert closed <= cards[card] and card not in PURPLE
            assert "millionaires_row" in rules.expansions
        assert not town.invested or town.has("tech_startup")
        assert set(town.landmarks) <= landmarks
        assert (set(town.landmarks) == landmarks) == (state.winner == town.seat)
    assert dict(found) == expected
    assert bool(state.legal_actions()) != state.is_over
    assert not (state.is_over and state.extra_turn)
    if rules.market == "full":
        assert not deck
    if state.decision == "dice":
        for kinds, piles in ROWS[rules.market]:
            assert len(kinds & market.keys()) >= piles or not kinds & deck.keys()


def check_step(state, action):
    """Check what one action changes, and return the state after it."""
    after = state.copy()
    after.apply(action)
    coins = [town.coins for town in state.towns]
    for payment in state.payments(action):
        assert 0 <= payment.coins <= payment.owed and payment.payer != payment.payee
        if payment.payer is not None:
            assert payment.coins == min(payment.owed, coins[payment.payer])
            coins[payment.payer] -= payment.coins
        if payment.payee is not None:
            coins[payment.payee] += payment.coins
    assert coins == [town.coins for town in after.towns]
    assert after.deck.items() <= state.deck.items() or action.verb == "draw"
    assert after.deck.total() == state.deck.total() - (action.verb == "draw")
    for old, new in zip(state.towns, after.towns, strict=True):
        assert new.invested >= old.invested
        changed = PURPLE & (old.cards.keys() ^ new.cards.keys())
        assert not changed or (old.seat == state.active and action.verb in ("build", "exhibit"))
    assert after.turn - state.turn in (0, 1)
    passed_on = after.turn > state.turn and not after.extra_turn
    assert after.active == (state.active + passed_on) % state.players
    return after


def round_trips(state):
    return [
        state.copy(),
        copy.deepcopy(state),
        State.from_dict(json.loads(json.dumps(state.to_dict()))),
        State.from_bytes(state.to_bytes()),
        pickle.loads(pickle.dumps(state)),
    ]
