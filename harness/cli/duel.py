"""`mk-tourney duel`: which of two bots is stronger?"""

import contextlib
import dataclasses
import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from mk_tourney.harness.analysis.sprt import DEFAULT_MARGIN, DEFAULT_MAX_GAMES, DuelTest
from mk_tourney.harness.cli.flags import playing_flags
from mk_tourney.harness.entries.names import folded, told_apart
from mk_tourney.harness.publish.columns import wrapped
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.flags import make_settings, read_flag
from mk_tourney.harness.workflows.discovery import Finder
from mk_tourney.harness.workflows.duel import Duel


@click.command()
@click.argument("arguments", metavar="A B", nargs=2)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--margin",
    metavar="POINTS",
    default=f"{100 * DEFAULT_MARGIN:g}",
    show_default=True,
    help="The least lead over 50% to detect.",
)
@click.option(
    "--max-games",
    metavar="N",
    default=str(DEFAULT_MAX_GAMES),
    show_default=True,
    help="Give up after this many.",
)
@playing_flags
def command(
    arguments: tuple[str, str], as_json: bool, margin: str, max_games: str, **flags: object
) -> None:
    """Find out which of two bots is stronger, in as few games as that takes.

    A and B are names, .py files or bots' folders. They may be two versions of one bot.
    """
    at_least_a_pair = partial(values.whole_number, least=2, most=values.MAX_GAMES)
    test = DuelTest(
        read_flag("margin", margin, values.margin),
        read_flag("max_games", max_games, at_least_a_pair),
    )
    settings, progress = make_settings(flags), Progress()
    with Finder(settings.limits) as finder, contextlib.closing(progress):
        first, second = _named_apart([finder.one(argument) for argument in arguments], arguments)
        if not settings.trusted:
            progress.warn_of_sandbox(finder.layers)
        duel = Duel((first, second), settings.with_a_seed(), test)
        if not settings.seed:
            progress.say(f"Seed: {duel.settings.seed}")
        try:
            duel.play(lambda: progress.status(f"{first.name} {_record(test)}"))
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"So far {first.name} {_record(test)}.")
            raise
    for name, fault in duel.first_faults.items():
        progress.warn(
            f"{name} forfeited {counted(duel.faults[name], 'game')}. The first: {fault.cause}"
        )
    click.echo(json.dumps(_document(duel)) if as_json else wrapped(_verdict(duel)))


def _named_apart(bots: Sequence[Entry], arguments: Sequence[str]) -> list[Entry]:
    """Two versions of one bot go by what was typed for them."""
    if folded(bots[0].name) != folded(bots[1].name):
        return list(bots)
    names = told_apart(arguments)
    return [dataclasses.replace(bot, name=name) for bot, name in zip(bots, names, strict=True)]


def _record(test: DuelTest, of_second: bool = False) -> str:
    rate, (low, high) = test.win_rate, test.interval
    if of_second:
        rate, low, high = 1 - rate, 1 - high, 1 - low
    return f"won {rate:.1%} of {counted(test.games, 'game')} (95% interval {low:.1%} to {high:.1%})"


def _verdict(duel: Duel) -> str:
    first, second = (bot.name for bot in duel.bots)
    test = duel.test
    if test.verdict == "first":
        return f"{first} is stronger than {second}: it {_record(test)}."
    if test.verdict == "second":
        return f"{second} is stronger than {first}: it {_record(test, of_second=True)}."
    if test.verdict == "level":
        return (
            f"{first} and {second} are too close to tell apart: {first} {_record(test)}. Neither "
            f"is likely to win more than {0.5 + test.margin:.1%}; a smaller --margin looks closer."
        )
    return f"Undecided: {first} {_record(test)}, but the test needs more. Raise --max-games."


def _document(duel: Duel) -> dict[str, Any]:
    names, test = [bot.name for bot in duel.bots], duel.test
    better = {"first": names[0], "second": names[1]}.get(str(test.verdict))
    return {
        "format_version": 1,
        "better": better,
        "games": test.games,
        "verdict": test.verdict,
        "bots": names,
        "win_rate": round(test.win_rate, 4),
        "interval": [round(bound, 4) for bound in test.interval],
        "faults": [duel.faults[name] for name in names],
    }
