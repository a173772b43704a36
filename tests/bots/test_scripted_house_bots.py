"""The scripted house bots finish their games, and play every rule set with some sense."""

from collections import Counter
from random import Random

import pytest
from sample_games import (
    LIST_BOTS,
    RULE_SETS,
    SCRIPTED_BOTS,
    house_bot,
    label,
    play,
    scaled,
    table_sizes,
)

from mk_tourney.bots import CARDS, Rules
from mk_tourney.bots.testing import ask, position

BOTH = Rules(["harbor", "millionaires_row"])


@pytest.mark.parametrize("rules", RULE_SETS, ids=label)
def test_games_end_long_before_the_turn_limit(rules):
    rng = Random(0)
    for players in table_sizes(rules):
        for seed in range(scaled(10, 1)):
            bots = [house_bot(name) for name in rng.sample(SCRIPTED_BOTS, players)]
            assert play(bots, rules, seed).turn < 300


@pytest.mark.parametrize("name", LIST_BOTS)
def test_four_copies_of_a_list_bot_do_not_starve(name):
    # Four of them want more copies than the market has.
    games = [play([house_bot(name)] * 4, Rules(), seed) for seed in range(scaled(100, 2))]
    assert max(game.turn for game in games) < 200
    wins = Counter(game.winner for game in games)
    assert min(wins[seat] for seat in range(4)) >= len(games) // 20


@pytest.mark.parametrize("name", [*LIST_BOTS, "greedy"])
def test_expansion_cards_are_used_and_do_no_harm(name):
    bots = [house_bot(name), house_bot("random")]
    games = [play(bots, BOTH, seed) for seed in range(scaled(20, 3))]
    built = {card for game in games for card in game.towns[0].cards}
    assert any(CARDS[card].expansion for card in built)
    assert sum(game.winner == 0 for game in games) >= 0.9 * len(games)


def test_greedy_is_not_lured_by_loans():
    bots = [house_bot("greedy"), house_bot("raider")]
    games = [play(bots, Rules(["millionaires_row"]), seed) for seed in range(scaled(40, 4))]
    assert sum(game.winner == 0 for game in games) >= len(games) / 2


@pytest.mark.parametrize("name", LIST_BOTS)
def test_an_unfinished_list_does_not_pass_up_the_win(name):
    state = position(coins=40, landmarks=["train_station", "shopping_mall", "amusement_park"])
    assert ask(house_bot(name), state) == "build radio_tower"
