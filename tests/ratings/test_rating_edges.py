"""Thin, lopsided and malformed results."""

import math
import random
from collections import Counter
from itertools import pairwise, permutations

import pytest

from mk_tourney.harness.ratings import rate

both_methods = pytest.mark.parametrize("method", ["batch", "classic"])


def assert_sound(ratings):
    assert sum(bot.p_best for bot in ratings.bots) == pytest.approx(1)
    assert ratings.bots[-1].separable_from_next
    for place, bot in enumerate(ratings.bots, start=1):
        assert -math.inf < bot.low < bot.mu < bot.high < math.inf
        assert 1 <= bot.best_rank <= place <= bot.worst_rank <= len(ratings.bots)
    assert not any("settle" in warning for warning in ratings.warnings)


@both_methods
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
@pytest.mark.parametrize("games", [1, 200])
def test_one_game_or_a_sweep_with_idle_bots(method, seats, games):
    ratings = rate("abcdefghijkl", {(tuple("badce"[:seats]), 0): games}, method)
    assert_sound(ratings)
    assert ratings.bots[0].name == "b"
    assert "assumption alone" in ratings.warnings[0]


def test_a_long_chain_of_sweeps_keeps_its_order():
    names = [f"bot{number:02}" for number in range(40)]
    outcomes = {}
    for better, worse in pairwise(names):
        outcomes[(better, worse), 0] = outcomes[(worse, better), 1] = 100_000
    ratings = rate(names, outcomes)
    assert_sound(ratings)
    assert [bot.name for bot in ratings.bots] == names


def test_random_lopsided_results_settle():
    rng = random.Random(1)
    for _ in range(60):
        seats = rng.randint(2, 5)
        names = "abcdefghijkl"[: rng.randint(seats, 12)]
        outcomes = {
            (tuple(rng.sample(names, seats)), rng.randrange(seats)): rng.choice([1, 200, 100_000])
            for _ in range(rng.choice([1, 3, 30]))
        }
        assert_sound(rate(names, outcomes))


@both_methods
def test_all_draws_leave_the_prior(method):
    ratings = rate("cba", {(("a", "b"), None): 50}, method)
    assert_sound(ratings)
    assert [(bot.name, bot.mu) for bot in ratings.bots] == [("a", 25), ("b", 25), ("c", 25)]
    assert "No game had a winner" in ratings.warnings[0]


@both_methods
def test_twins_are_not_separable_but_a_weaker_bot_is(method):
    outcomes = {
        (table, seat): 40 if table[seat] == "c" else 160 if "c" in table else 100
        for table in permutations("abc", 2)
        for seat in (0, 1)
    }
    ratings = rate("abc", outcomes, method)
    assert [bot.separable_from_next for bot in ratings.bots] == [False, True, True]
    assert [(bot.best_rank, bot.worst_rank) for bot in ratings.bots] == [(1, 2), (1, 2), (3, 3)]
    assert ratings.warnings == ()


def test_equal_records_are_listed_by_name():
    outcomes = {(table, seat): 7 + seat for table in permutations("dcba", 3) for seat in range(3)}
    assert [bot.name for bot in rate("dbca", outcomes).bots] == list("abcd")


def test_separability_uses_the_covariance():
    # Neither is well placed in the field, but the gap between the two is well measured.
    outcomes = {(("a", "b"), 0): 5200, (("a", "b"), 1): 4800}
    outcomes |= {
        (("b", "a"), 0): 4800,
        (("b", "a"), 1): 5200,
        (("a", "c"), 0): 4,
        (("a", "c"), 1): 1,
    }
    first, second, _ = rate("abc", outcomes).bots
    assert first.low < second.mu
    assert first.separable_from_next


@both_methods
def test_the_order_of_the_input_changes_no_bit(method):
    rng = random.Random(2)
    names = list("abcdef")
    outcomes = Counter(
        (tuple(rng.sample(names, 3)), rng.choice([0, 1, 2, None])) for _ in range(200)
    )
    backwards = dict(reversed(outcomes.items()))
    assert rate(names, outcomes, method) == rate(names[::-1], backwards, method)


def test_unlinked_groups_and_few_games_are_reported():
    outcomes = {(("a", "d"), 0): 3, (("c", "b"), 1): 3, (("a", "b"), None): 1, (("a", "c"), 0): 0}
    groups, few_games = rate("abcd", outcomes).warnings
    assert "(a, d), (b, c)" in groups
    assert "More games would help" in few_games


@pytest.mark.parametrize(
    ("names", "outcomes", "method", "complaint"),
    [
        ("ab", {}, "batch", "no games"),
        ("ab", {(("a", "b"), 0): 0}, "classic", "no games"),
        ("ab", {(("a", "b"), 0): -1}, "batch", "-1 times"),
        ("ab", {(("a", "b"), 2): 1}, "batch", "seat from 0 to 1"),
        ("ab", {(("a", "x"), 0): 1}, "batch", "'x' played"),
        ("ab", {(("a",), 0): 1}, "batch", "from 2 to 5"),
        ("abc", {(("a", "b"), 0): 1, (("a", "b", "c"), 0): 1}, "batch", "2 and 3 seats"),
        ("aab", {(("a", "b"), 0): 1}, "batch", "'a' is named 2 times"),
        ("ab", {(("a", "a"), 0): 1}, "classic", "against itself"),
        ("ab", {(("a", "b"), 0): 1}, "elo", "batch or classic"),
        (list(map(str, range(2001))), {(("0", "1"), 0): 1}, "batch", "limit is 2,000"),
    ],
)
def test_bad_input_is_named(names, outcomes, method, complaint):
    with pytest.raises(ValueError, match=complaint):
        rate(names, outcomes, method)
