"""Everything that a bot needs, in one import."""

from mk_tourney.bots.bot import Bot
from mk_tourney.bots.evaluation import batch_win_chances, win_chances
from mk_tourney.bots.hooks import hookimpl
from mk_tourney.bots.parameters import parameter
from mk_tourney.engine import CARDS, LANDMARKS, Action, Rules, ShoppingList, State, Town

__all__ = [
    "CARDS",
    "LANDMARKS",
    "Action",
    "Bot",
    "Rules",
    "ShoppingList",
    "State",
    "Town",
    "batch_win_chances",
    "hookimpl",
    "parameter",
    "win_chances",
]
