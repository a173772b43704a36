"""The strongest house bot. docs/strategy.md says how it plays and how to train it again."""

import numpy as np

from mk_tourney.bots import Action, Bot, State

from .features import Floats, read
from .network import network_for
from .rolls import outcomes


class Champion(Bot):
    """Takes the move after which a network, trained by self-play, rates its chances best."""

    def decide(self, state: State) -> Action:
        actions = state.legal_actions()
        if state.decision == "invest":
            return state.suggested_action()
        if state.decision in ("roll", "reroll"):
            may_reroll = state.decision == "roll" and state.me.has("radio_tower")
            # Rounded, like the odds below, so that equal moves tie on every processor.
            return max(actions, key=lambda action: round(_rate_dice(state, action, may_reroll), 9))
        return actions[int(_log_odds(state, state.survey(actions)).round(6).argmax())]


def _rate_dice(state: State, action: Action, may_reroll: bool) -> float:
    """Return the chance of winning after a choice of dice, or after keeping a roll."""
    if action.verb == "keep":
        return float(_chances(state, state.survey([action]))[0])
    rolling = state.copy()
    rolling.apply(action)
    rolls = outcomes(action.arguments[0], state.me.has("amusement_park"))
    chances = _chances(state, rolling.survey(rolls))
    odds = np.array(list(rolls.values()))
    if may_reroll:
        chances = np.maximum(chances, odds @ chances)
    return float(odds @ chances)


def _chances(state: State, survey: bytes) -> Floats:
    """Return the active player's chance of winning at each table of a survey."""
    chances: Floats = 1 / (1 + np.exp(-_log_odds(state, survey)))
    return chances


def _log_odds(state: State, survey: bytes) -> Floats:
    """Unlike chances, these still tell moves apart in a game that is all but decided."""
    scores = network_for(state).run(read(survey, state.players), state.active).scores
    own = scores[state.active].copy()
    scores[state.active] = -np.inf
    log_odds: Floats = own - np.logaddexp.reduce(scores)
    return log_odds
