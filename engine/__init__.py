"""The rules of Machi Koro as a state machine: no input, no output and no dice of its own."""

from mk_tourney.engine.actions import Action
from mk_tourney.engine.cards import CARDS, LANDMARKS, Card, Landmark
from mk_tourney.engine.errors import IllegalAction
from mk_tourney.engine.payment import Payment
from mk_tourney.engine.rules import TURN_LIMIT, Rules
from mk_tourney.engine.shopping import ShoppingList
from mk_tourney.engine.state import COMPILED, State
from mk_tourney.engine.town import Town

__all__ = [
    "CARDS",
    "COMPILED",
    "LANDMARKS",
    "TURN_LIMIT",
    "Action",
    "Card",
    "IllegalAction",
    "Landmark",
    "Payment",
    "Rules",
    "ShoppingList",
    "State",
    "Town",
]
