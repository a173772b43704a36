"""TrueSkill ratings from counts of who won where. docs/ratings.md explains the method."""

from mk_tourney.harness.ratings._rate import rate
from mk_tourney.harness.ratings._results import BotRating, Ratings

__all__ = ["BotRating", "Ratings", "rate"]
