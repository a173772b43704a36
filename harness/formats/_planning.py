"""Rules that round-robin and Swiss share."""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence

DEFAULT_GAMES = 200


def check_field_size(field_size: int, seats: int) -> None:
    if seats < 2:
        raise ValueError(f"a table needs at least 2 seats, not {seats}: raise --players")
    if field_size < seats:
        fix = "add bots" if field_size < 2 else "add bots or lower --players"
        raise ValueError(f"a table of {seats} needs {seats} bots, not {field_size}: {fix}")


def sorted_field(names: Sequence[str], seats: int) -> list[str]:
    check_field_size(len(names), seats)
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"{name!r} is entered {times} times: give each bot its own name")
    return sorted(names)


def games_per_table(tables: int, seats: int, games: int | None, max_games: int) -> int:
    """Whole seat rotations, at least one: the caller decides what to do if they do not fit."""
    if games is not None and games < 1:
        raise ValueError(f"--games must be at least 1, not {games}")
    rotations = -(-(games or DEFAULT_GAMES) // seats)
    if games is None:
        rotations = max(1, min(rotations, max_games // (tables * seats)))
    return rotations * seats


def over_budget(need: str, tables: int, games: int, seats: int, max_games: int) -> str:
    """Say that `tables` of `games` each exceed the budget, and which flags would fix that."""
    affordable = max_games // (tables * seats) * seats
    return (
        f"{need} takes {tables * games:,} games ({games:,} a table), but the limit is "
        f"{max_games:,}: raise --max-games to {tables * games}"
        + (f" or lower --games to {affordable}" if affordable > 0 else "")
    )


def seeded_rng(seed: str, purpose: str) -> random.Random:
    # Schedules are public and the seed is secret; `Random` alone would not hide it.
    text = f"{purpose}:{seed}".encode(errors="surrogatepass")
    return random.Random(hashlib.sha256(text).digest())
