"""The first champion. Its moves never change, so that results against it stay comparable."""

import math
from pathlib import Path

from mk_tourney.bots import Action, Bot, State
from mk_tourney.bots.evaluator.trained import network_for

from .rolls import outcomes

_FOLDER = Path(__file__).parent


class Champion1(Bot):
    """Takes the move after which a network, trained by self-play, rates its chances best."""

    def decide(self, state: State) -> Action:
        actions = state.legal_actions()
        if state.decision == "invest":
            return state.suggested_action()
        if state.decision in ("roll", "reroll"):
            may_reroll = state.decision == "roll" and state.me.has("radio_tower")
            # Rounded, like the odds below, so that equal moves tie on every processor.
            return max(actions, key=lambda action: round(_rate_dice(state, action, may_reroll), 9))
        odds = [round(odds, 6) for odds in _log_odds(state, state.survey(actions))]
        return actions[odds.index(max(odds))]


def _rate_dice(state: State, action: Action, may_reroll: bool) -> float:
    """Return the chance of winning after a choice of dice, or after keeping a roll."""
    if action.verb == "keep":
        return _chances(state, state.survey([action]))[0]
    rolling = state.copy()
    rolling.apply(action)
    rolls = outcomes(action.arguments[0], state.me.has("amusement_park"))
    weighted = list(zip(rolls.values(), _chances(state, rolling.survey(rolls)), strict=True))
    average = sum(odds * chance for odds, chance in weighted)
    return sum(odds * max(chance, average) for odds, chance in weighted) if may_reroll else average


def _chances(state: State, survey: bytes) -> list[float]:
    """Return the active player's chance of winning at each table of a survey."""
    return [1 / (1 + math.exp(-odds)) for odds in _log_odds(state, survey)]


def _log_odds(state: State, survey: bytes) -> list[float]:
    """Unlike chances, these still tell moves apart in a game that is all but decided."""
    me = state.active
    tables = network_for(state, _FOLDER).scores(survey, state.players, me)
    return [scores.pop(me) - math.log(sum(map(math.exp, scores))) for scores in tables]
