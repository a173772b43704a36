import subprocess
import sys
from collections import Counter
from functools import lru_cache
from itertools import combinations
from math import comb

import networkx
import pytest

from mk_tourney.harness.formats.round_robin import plan_round_robin


def field(size):
    return [f"bot{number:04}" for number in range(size)]


def assert_fair_sample(size, seats, wanted):
    tables, plan = plan_round_robin(field(size), seats, None, wanted * seats, f"seed {wanted}")
    assert (plan.sampled, plan.games_per_table) == (True, seats)
    assert len(set(tables)) == len(tables) == wanted
    assert all(list(table) == sorted(set(table)) and len(table) == seats for table in tables)
    counts = Counter(name for table in tables for name in table)
    assert len(counts) == size
    assert max(counts.values()) - min(counts.values()) <= 1
    if wanted * (seats - 1) >= size - 1:
        links = networkx.Graph((table[0], name) for table in tables for name in table)
        assert networkx.is_connected(links), (size, seats, wanted)


@pytest.mark.parametrize(
    ("size", "seats", "games", "max_games", "expected"),
    [
        (9, 2, None, 500_000, 200),
        (9, 3, None, 500_000, 201),
        (9, 4, 5, 500_000, 8),
        (9, 2, None, 1000, 26),
        (9, 2, None, 72, 2),
        (4, 4, 1, 4, 4),
    ],
)
def test_every_table_plays_when_the_budget_allows(size, seats, games, max_games, expected):
    tables, plan = plan_round_robin(field(size), seats, games, max_games, "seed")
    assert sorted(tables) == list(combinations(field(size), seats))
    assert (plan.games_per_table, plan.sampled) == (expected, False)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_every_sample_size_of_small_fields(seats):
    for size in range(seats + 1, 11):
        for wanted in range(-(-size // seats), comb(size, seats)):
            assert_fair_sample(size, seats, wanted)


@pytest.mark.parametrize(
    ("size", "seats", "wanted"),
    [(500, 4, 125), (100, 4, 33), (60, 2, 61), (210, 2, 8000), (90, 3, 5000), (2000, 5, 9000)],
)
def test_samples_of_large_fields(size, seats, wanted):
    assert_fair_sample(size, seats, wanted)


def test_explicit_games_are_kept_and_tables_sampled():
    tables, plan = plan_round_robin(field(10), 2, 99, 2050, "seed")
    assert (plan.games_per_table, len(tables), plan.sampled) == (100, 20, True)


@pytest.mark.parametrize("max_games", [90, 500_000])
def test_the_order_of_names_does_not_matter(max_games):
    forwards = plan_round_robin(field(12), 3, None, max_games, "seed")
    assert forwards == plan_round_robin(field(12)[::-1], 3, None, max_games, "seed")


def test_the_seed_chooses_the_sample():
    one, other = (plan_round_robin(field(12), 3, None, 90, seed)[0] for seed in "ab")
    assert set(one) != set(other)


@pytest.mark.parametrize(
    ("size", "seats", "wanted"),
    [(150, 2, 20_000), (40, 3, 20_000), (40, 4, 20_000), (120, 4, 20_000)],
)
def test_a_cache_of_24_bots_seldom_misses(size, seats, wanted):
    tables, _ = plan_round_robin(field(size), seats, None, wanted * seats, "seed")
    start = lru_cache(24)(str)
    for table in tables:
        for name in table:
            start(name)
    assert start.cache_info().misses < 0.15 * len(tables)


@pytest.mark.parametrize(
    ("names", "seats", "games", "max_games", "complaint"),
    [
        (field(9), 2, None, 9, "raise --max-games to 10$"),
        (field(9), 2, 100, 55, "raise --max-games to 500 or lower --games to 10$"),
    ],
)
def test_impossible_plans_name_the_fix(names, seats, games, max_games, complaint):
    with pytest.raises(ValueError, match=complaint):
        plan_round_robin(names, seats, games, max_games, "seed")


def test_formats_import_no_heavy_library():
    code = "from mk_tourney.harness.formats import round_robin, swiss\n"
    code += "import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "networkx"}.intersection(loaded)
