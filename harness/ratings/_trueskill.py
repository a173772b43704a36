"""The one place that imports the untyped `trueskill` package."""

import importlib
import warnings

with warnings.catch_warnings():
    # Its source has invalid escape sequences, which are fatal under `-W error`.
    warnings.simplefilter("ignore", SyntaxWarning)
    warnings.simplefilter("ignore", DeprecationWarning)
    _package = importlib.import_module("trueskill")

MU: float = _package.MU
BETA: float = _package.BETA

# A bot does not change during a tournament, so nothing should be forgotten (tau). Tied losers
# need a draw probability above zero, and a tiny one keeps their order from mattering.
ENVIRONMENT = _package.TrueSkill(tau=0, draw_probability=0.0001)
