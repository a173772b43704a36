"""A kept game, played again by the engine and told step by step."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mk_tourney.engine import Action, IllegalAction, Rules, State
from mk_tourney.harness.errors import TourneyError
from mk_tourney.harness.publish import wording
from mk_tourney.harness.publish.details import Forfeit, Game
from mk_tourney.harness.publish.narration import item_name, narrate
from mk_tourney.harness.publish.terminal import fitted_table, wrapped
from mk_tourney.harness.text import counted, printable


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
                cause = wording.cause(forfeit.kind, forfeit.message)
                line = f"{game.seating[forfeit.seat]} forfeits ({cause})"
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
        if lines := narrate(state, action, game.seating):
            yield Step(state, after, lines, action)
        state = after


def result(game: Game) -> str:
    if game.winner is None:
        return f"No winner after {counted(game.turns, 'turn')}."
    by_forfeit = len({forfeit.seat for forfeit in game.faults}) == len(game.seating) - 1
    return f"{game.seating[game.winner]} wins{' by forfeit' * by_forfeit} on turn {game.turns:,}."


def listing(games: list[Game]) -> str:
    rows = [
        [
            str(number),
            ", ".join(
                name + "*" * (seat == game.winner) + "!" * _forfeited(game, seat)
                for seat, name in enumerate(game.seating)
            ),
            f"{game.turns:,}",
        ]
        for number, game in enumerate(games, start=1)
    ]
    table = fitted_table(["Game", "Bots, by seat", "Turns"], rows, text_columns=[1])
    return f"{table}\n* won, ! forfeited"


def story(game: Game, rules: Rules) -> Iterator[str]:
    """Yield the game turn by turn, for a terminal."""
    yield wrapped(f"{' vs '.join(game.seating)}, in seat order.")
    replayed = list(steps(game, rules))
    for step in replayed:
        if step.forfeit:
            yield wrapped(f"{game.seating[step.forfeit.seat]} forfeits on turn {step.before.turn}.")
    last = State(len(game.seating), rules)
    for _, grouped in groupby(replayed, key=lambda step: step.before.turn):
        told = list(grouped)
        first, last = told[0].before, told[-1].after
        yield "\n" + turn_heading(first, game.seating)
        for step in told:
            yield from (wrapped(line, "    ", first="  ") for line in step.lines)
            if step.forfeit and step.forfeit.traceback:
                yield from (f"    {line}" for line in printable(step.forfeit.traceback).split("\n"))
        purses = (f"{game.seating[town.seat]} {town.coins:,}" for town in last.towns)
        yield wrapped(f"Coins: {', '.join(purses)}", "    ", first="  ")
    yield "\n" + wrapped(result(game))
    for town in last.towns:
        cards = [f"{item_name(card)} x{copies}" for card, copies in town.cards.items()]
        built = ", ".join([*map(item_name, town.landmarks), *cards])
        yield wrapped(f"{game.seating[town.seat]}: {built}", "    ", first="  ")


def turn_heading(state: State, names: Sequence[str]) -> str:
    extra = " (extra)" if state.extra_turn else ""
    return wrapped(f"Turn {state.turn}{extra}: {names[state.active]}", "  ")


def _forfeited(game: Game, seat: int) -> bool:
    return any(forfeit.seat == seat for forfeit in game.faults)
