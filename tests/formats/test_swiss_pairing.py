import random
from collections import Counter
from itertools import combinations

import pytest

from mk_tourney.harness.formats.format import Round
from mk_tourney.harness.formats.swiss import default_rounds, pair_round, swiss_games


def play(size, seats, rounds, seed):
    """Yield the field, the earlier rounds and the new round, with standings that keep changing."""
    rng = random.Random(seed)
    names = [f"bot{number:03}" for number in range(size)]
    earlier, share = [], {}
    for _ in range(rounds):
        paired = pair_round(names, seats, earlier, share, str(seed))
        yield names, tuple(earlier), paired
        earlier.append(paired)
        share |= {name: rng.random() for table in paired.tables for name in table}


def pairs_in(*rounds):
    return {pair for past in rounds for table in past.tables for pair in combinations(table, 2)}


def can_pair_afresh(names, met):
    if not names:
        return True
    first, *rest = names
    return any(
        (first, other) not in met and can_pair_afresh([n for n in rest if n != other], met)
        for other in rest
    )


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_everyone_is_placed_once_and_byes_are_fair(seats):
    for size in range(seats, 18):
        for names, earlier, paired in play(size, seats, 12, size):
            assert sorted(sum(paired.tables, paired.byes)) == names
            assert len(paired.byes) == size % seats
            assert all(
                len(table) == seats and list(table) == sorted(table) for table in paired.tables
            )
            byes = Counter(name for past in (*earlier, paired) for name in past.byes)
            assert max(byes[name] for name in names) - min(byes[name] for name in names) <= 1


@pytest.mark.parametrize("size", range(4, 13))
def test_two_seats_have_no_avoidable_rematch(size):
    for seed in range(20):
        for names, earlier, paired in play(size, 2, size, seed):
            met = pairs_in(*earlier)
            if met & pairs_in(paired):
                byes = Counter(name for past in earlier for name in past.byes)
                fewest = min(byes[name] for name in names)
                for rests in [n for n in names if byes[n] == fewest] if size % 2 else [None]:
                    assert not can_pair_afresh([n for n in names if n != rests], met)


def test_the_bye_moves_up_to_avoid_a_rematch():
    earlier = [Round((("a", "b"),), ())]
    share = {"a": 0.9, "b": 0.5, "c": 0.1}
    assert pair_round("abc", 2, earlier, share, "seed") == Round((("a", "c"),), ("b",))


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_large_field_has_no_rematch(seats):
    for _, earlier, paired in play(501, seats, default_rounds(501), 1):
        assert not pairs_in(*earlier) & pairs_in(paired)


def test_like_meets_like_and_a_newcomer_counts_as_average():
    share = {"a": 0.9, "b": 0.1, "c": 0.8, "d": 0.2, "e": 0.6, "f": 0.0}
    paired = pair_round("abcdefg", 2, [], share, "seed")
    assert paired == Round((("a", "c"), ("e", "g"), ("b", "d")), ("f",))


def test_ties_follow_the_seed_and_not_the_order_of_names():
    names = "abcdefghijk"
    paired = pair_round(names, 3, [], {}, "one")
    assert paired == pair_round(names[::-1], 3, [], {}, "one")
    assert paired != pair_round(names, 3, [], {}, "two")


def test_default_rounds():
    assert [default_rounds(size) for size in (2, 3, 8, 9, 500)] == [3, 4, 5, 6, 11]


def test_games_a_table():
    assert swiss_games(9, 2, 6, None, 500_000) == 200
    assert swiss_games(500, 2, 11, None, 500_000) == 180
    assert swiss_games(9, 4, 6, 9, 144) == 12


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((9, 4, 6, 9, 143), "--max-games to 144 or lower --games to 8 or lower --rounds to 5$"),
        ((9, 4, 6, None, 7), "--max-games to 48$"),
    ],
)
def test_impossible_events_name_the_fix(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        swiss_games(*arguments)


def test_a_far_partner_is_found_when_near_ones_force_a_rematch():
    # Three groups of 15 whose members are strangers only to each other, and a last bot. Odd groups
    # cannot pair up alone, and the only bridges join bots far apart in the standings.
    names = [f"bot{number:02}" for number in range(46)]
    strangers = {pair for start in (0, 15, 30) for pair in combinations(names[start:][:15], 2)}
    strangers |= {(names[7], names[22]), (names[37], names[45])}
    earlier = [Round((pair,), ()) for pair in combinations(names, 2) if pair not in strangers]
    share = {name: 1 - place / 46 for place, name in enumerate(names)}
    assert pairs_in(pair_round(names, 2, earlier, share, "seed")) <= strangers
