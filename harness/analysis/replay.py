"""A stored game, played again by the engine and told move by move."""

from collections.abc import Iterator
from typing import NamedTuple

from mk_tourney.engine import Action, IllegalAction, Rules, State
from mk_tourney.harness.analysis.moves import describe_move
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.faults import Forfeit
from mk_tourney.harness.records.games import Game
from mk_tourney.harness.records.text import counted


class Step(NamedTuple):
    """A move or a forfeit that has something to tell."""

    before: State
    after: State
    lines: list[str]
    action: Action | None = None
    forfeit: Forfeit | None = None


def steps(game: Game, rules: Rules) -> Iterator[Step]:
    """Raise TourneyError at a move that this engine does not allow."""
    state = State(len(game.seating), rules)
    for made in range(len(game.moves) + 1):
        for forfeit in game.faults:
            if forfeit.move == made:
                line = f"{game.seating[forfeit.seat]} forfeits ({forfeit.cause})"
                yield Step(state, state, [line], forfeit=forfeit)
        if made == len(game.moves):
            return
        after = state.copy()
        try:
            action = Action.parse(game.moves[made])
            after.apply(action)
        except IllegalAction as error:
            raise TourneyError(
                f"move {made + 1} of this game does not fit the rules: {error}. Its record is "
                "damaged or from another version of mk-tourney; run the tournament again."
            ) from None
        if lines := describe_move(state, action, game.seating):
            yield Step(state, after, lines, action)
        state = after


def result(game: Game) -> str:
    if game.winner is None:
        return f"No winner after {counted(game.turns, 'turn')}."
    by_forfeit = len({forfeit.seat for forfeit in game.faults}) == len(game.seating) - 1
    return f"{game.seating[game.winner]} wins{' by forfeit' * by_forfeit} on turn {game.turns:,}."
