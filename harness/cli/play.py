"""`mk-tourney play`: a person against bots, in the terminal."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial

import click

from mk_tourney.engine import CARDS, LANDMARKS, Action, Card, Landmark, Rules, State, Town
from mk_tourney.harness.analysis.moves import item_name
from mk_tourney.harness.analysis.replay import result, steps
from mk_tourney.harness.cli import menus
from mk_tourney.harness.cli.flags import rule_flags, sandbox_flags, seed_flag
from mk_tourney.harness.entries.names import told_apart
from mk_tourney.harness.publish.columns import wrapped
from mk_tourney.harness.publish.terminal_replay import turn_heading
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import Game
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.referee.person import play_with_person
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.flags import make_settings, read_flag
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.settings.values import whole_number
from mk_tourney.harness.workflows.discovery import Finder

_PERSON = "Human"


@click.command()
@click.argument("arguments", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--seat",
    "seat_text",
    metavar="N",
    default="0",
    help="Your seat. Seat 0 rolls first. [default: 0]",
)
@rule_flags
@seed_flag
@sandbox_flags
def command(arguments: tuple[str, ...], seat_text: str, **flags: object) -> None:
    """Play against bots in the terminal: one BOT for each other seat.

    BOT is a name, a .py file or a bot's folder, and may be given more than once.
    """
    seat = read_flag("seat", seat_text, partial(whole_number, least=0, most=len(arguments)))
    settings = make_settings(flags).with_a_seed()
    if len(arguments) >= settings.rules.max_players:
        raise UsageError(
            f"{len(arguments)} bots and you are too many: a table seats 4, or 5 with --expansion."
        )
    with Finder(settings.limits) as finder:
        found = [finder.one(argument) for argument in arguments]
        Progress().warn_of_sandbox(finder.layers)
        _play(found, seat, settings)


def _play(found: Sequence[Entry], seat: int, settings: Settings) -> None:
    rules = settings.rules
    names = told_apart([*(bot.name for bot in found), _PERSON])
    bots: list[Entry | None] = [
        dataclasses.replace(bot, name=name) for bot, name in zip(found, names, strict=False)
    ]
    bots.insert(seat, None)
    names.insert(seat, names.pop())

    click.echo(_welcome(names, seat, rules))
    screen = _Screen(names, rules)
    try:
        game = play_with_person(names, bots, rules, settings.seed, settings.limits, screen.choose)
    except menus.Left:
        click.echo("You left the game.")
        return
    screen.catch_up(game)
    click.echo(f"\n{wrapped(result(game))}")


class _Screen:
    def __init__(self, names: Sequence[str], rules: Rules) -> None:
        self._names, self._rules = names, rules
        self._steps_told = self._turn_told = self._turn_drawn = 0

    def choose(self, state: State, game: Game) -> Action:
        self.catch_up(game)
        self._head(state)
        if state.decision == "build" or self._turn_drawn != state.turn:
            self._turn_drawn = state.turn
            click.echo("\n".join(["", *_towns(state, self._names)]))
        if state.decision == "build" and (dear := _out_of_reach(state)):
            click.echo(wrapped(f"To save for: {dear}.", "    ", first="  "))
        return menus.ask(state, self._names)

    def catch_up(self, game: Game) -> None:
        """Tell what has happened since the person last chose."""
        for step in list(steps(game, self._rules))[self._steps_told :]:
            self._steps_told += 1
            self._head(step.before)
            for line in step.lines:
                click.echo(wrapped(line, "    ", first="  "))

    def _head(self, state: State) -> None:
        if self._turn_told != state.turn:
            self._turn_told = state.turn
            click.secho(f"\n{turn_heading(state, self._names)}", bold=True)


def _welcome(names: Sequence[str], seat: int, rules: Rules) -> str:
    goal = State(len(names), rules).me.landmarks_left
    prices = ", ".join(f"{item_name(item)} ({LANDMARKS[item].cost})" for item in goal)
    return wrapped(
        f"You are {names[seat]}. The order of play is {', '.join(names)}. The first to build all "
        f"landmarks wins: {prices}. Blue cards pay on anybody's roll, green and purple ones on "
        "your own, and red ones on the others'."
    )


def _towns(state: State, names: Sequence[str]) -> Iterator[str]:
    for town in state.towns:
        invested = f", {town.invested} invested" if town.invested else ""
        built = ", ".join(map(item_name, town.landmarks)) or "no landmarks"
        heading = f"{names[town.seat]}: {counted(town.coins, 'coin')}{invested}; {built}"
        yield wrapped(heading, "    ", first="> " if town.seat == state.active else "  ")
        line = "   "
        for card in sorted(town.cards, key=lambda card: CARDS[card].rolls):
            label = _label(town, card)
            if len(click.unstyle(line)) + len(label) > 78:
                yield line
                line = "   "
            colour = CARDS[card].colour
            line += " " + click.style(label, fg="magenta" if colour == "purple" else colour) + " "
        yield line.rstrip()


def _out_of_reach(state: State) -> str:
    me = state.me
    cards = [CARDS[c] for c in state.market if not (CARDS[c].colour == "purple" and me.has(c))]
    items: list[Card | Landmark] = [*cards, *(LANDMARKS[mark] for mark in me.landmarks_left)]
    dear = sorted((item for item in items if item.cost > me.coins), key=lambda item: item.cost)
    return ", ".join(f"{item.name} ({item.cost})" for item in dear)


def _label(town: Town, card: str) -> str:
    copies = f" x{town.cards[card]}" if town.cards[card] > 1 else ""
    closed = f" ({town.closed[card]} closed)" if town.closed[card] else ""
    return f"[{menus.rolls_of(card)}] {item_name(card)}{copies}{closed}"
