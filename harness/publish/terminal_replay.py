"""Replays for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from mk_tourney.engine import Rules, State
from mk_tourney.harness.analysis.moves import item_name
from mk_tourney.harness.analysis.replay import result, steps
from mk_tourney.harness.publish.columns import fitted_columns, wrapped
from mk_tourney.harness.records.games import Game
from mk_tourney.harness.records.text import printable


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
    table = fitted_columns(["Game", "Bots, by seat", "Turns"], rows, text_columns=[1])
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
