"""The decisions of a stored game, each beside the evaluator's own choice."""

from collections.abc import Iterator
from typing import NamedTuple

from mk_tourney.bots.evaluator.search import Search
from mk_tourney.bots.evaluator.trained import network_for
from mk_tourney.engine import Action, Rules, State
from mk_tourney.harness.analysis.replay import positions
from mk_tourney.harness.records.games import Game


class Decision(NamedTuple):
    move: int  # its index in the game's moves
    seat: int
    before: State
    action: Action
    best: Action  # in the evaluator's opinion; `action` itself if none is better
    loss: float  # the win chance thrown away, from 0 to 1


def decisions(game: Game, rules: Rules) -> Iterator[Decision]:
    """Yield each choice that a bot made among several legal actions.

    Actions are compared before their dice land, as an average over the dice, so luck plays no part.
    """
    states = positions(game, rules)
    searches = [_search_for(states[0], seat) for seat in range(len(game.seating))]
    for move, before in enumerate(states[:-1]):
        seat = before.active
        if not game.is_a_choice(move, before):
            continue
        search = searches[seat]
        action, best, loss = Action.parse(game.moves[move]), search.choose(before), 0.0
        if best != action:
            instead = before.copy()
            instead.apply(best)
            loss = search.win_chances(instead)[seat] - search.win_chances(states[move + 1])[seat]
        yield Decision(move, seat, before, action, best if loss > 0 else action, max(loss, 0.0))


def advice(state: State) -> str:
    """Say in a sentence what the evaluator would do."""
    try:
        search = _search_for(state, state.active)
        after = state.copy()
        after.apply(best := search.choose(state))
    except ValueError as error:
        return f"The evaluator has no opinion: {error}."
    chance = search.win_chances(after)[state.active]
    return f"The evaluator would choose `{best}`, for a win chance of {chance:.0%}."


def _search_for(state: State, seat: int) -> Search:
    """Tell the network that this seat plays well from here on.

    An onlooker's chances also guess at the players' skill from their towns, and so would blame a
    move for looking like a weak bot's.
    """
    return Search(network_for(state), seat)
