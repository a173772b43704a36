"""TrueSkill ratings from counts of who won where. docs/ratings.md explains the method.
Each way to fit them has a file of its own, and is listed in _rate.py.
"""

from mk_tourney.harness.ratings._rate import rate
from mk_tourney.harness.ratings._results import BotRating, Ratings

__all__ = ["BotRating", "Ratings", "rate"]
