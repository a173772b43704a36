"""Every table the budget allows, in an order that keeps bots' processes in use."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from mk_tourney.harness.formats import Table
from mk_tourney.harness.formats._planning import (
    games_per_table,
    over_budget,
    seeded_rng,
    sorted_field,
)
from mk_tourney.harness.formats._sampling import Seated, sample_tables

# The schedule dwells on this many bots at a time: a few less than a worker keeps alive.
_WORKING_SET = 20
# Blocked order pays once a newly started bot would play about this many tables in a row.
_WORTHWHILE_RUN = 8


@dataclass(frozen=True)
class RoundRobin:
    tables: tuple[Table, ...]  # in playing order
    games: int  # a table; a multiple of the seats
    sampled: bool
    possible_tables: int


def plan_round_robin(
    names: Sequence[str], seats: int, games: int | None, max_games: int, seed: str
) -> RoundRobin:
    """Plan all tables or, past `max_games`, a sample in which every bot plays equally often.

    >>> plan_round_robin(["cy", "ada", "bob"], 2, None, 500_000, "seed").tables
    (('ada', 'bob'), ('ada', 'cy'), ('bob', 'cy'))
    """
    field = sorted_field(names, seats)
    possible = math.comb(len(field), seats)
    games = games_per_table(possible, seats, games, max_games)
    wanted = min(possible, max_games // games)
    fewest = -(-len(field) // seats)
    if wanted < fewest:
        need = f"seating each of {len(field):,} bots once"
        raise ValueError(over_budget(need, fewest, games, seats, max_games))

    block = max(1, _WORKING_SET // (seats - 1))
    if wanted == possible:
        seated = _in_blocks(combinations(range(len(field)), seats), block)
    else:
        rng = seeded_rng(seed, "round-robin")
        rng.shuffle(field)
        if wanted * block ** (seats - 1) >= _WORTHWHILE_RUN * possible:
            seated = _in_blocks(sample_tables(len(field), seats, wanted, len(field), rng), block)
        else:
            seated = sample_tables(len(field), seats, wanted, _WORKING_SET, rng)
    tables = tuple(tuple(sorted([field[bot] for bot in table])) for table in seated)
    return RoundRobin(tables, games, sampled=wanted < possible, possible_tables=possible)


def _in_blocks(tables: Iterable[Seated], block: int) -> list[Seated]:
    """Hold a block of bots for each seat but the last, while the rest file past one by one."""
    return sorted(tables, key=lambda table: (*[bot // block for bot in table[:-1]], table[-1]))
