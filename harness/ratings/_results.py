"""What a fit yields, and what a leaderboard shows of it."""

from dataclasses import dataclass

from mk_tourney.harness.ratings._games import Floats


@dataclass(frozen=True)
class BotRating:
    """One bot's line. The interval and the rank range each hold the truth 95% of the time."""

    name: str
    mu: float
    sigma: float
    low: float
    high: float
    best_rank: int
    worst_rank: int
    p_best: float
    separable_from_next: bool  # the gap's 95% interval excludes 0; True for the last bot


@dataclass(frozen=True)
class Ratings:
    """A rated field."""

    method: str
    bots: tuple[BotRating, ...]  # best first, ties by name
    seat_effects: tuple[float, ...]  # in rating points, first seat first; empty for classic
    warnings: tuple[str, ...]  # plain sentences


@dataclass(frozen=True)
class Fit:
    """A method's belief about the bots, by bot number. Only the gaps mean anything as yet."""

    mu: Floats
    sigma: Floats
    covariance: Floats  # positive definite; right for differences between bots, whatever centring
    seat_effects: tuple[float, ...]
    warnings: tuple[str, ...]
