"""`mk-tourney duel`: which of two bots is stronger?"""

import dataclasses
import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from mk_tourney.harness import options
from mk_tourney.harness.cli.flags import limit_flags, rule_flags, seed_flag, workers_flag
from mk_tourney.harness.discovery import Finder
from mk_tourney.harness.duel import Duel
from mk_tourney.harness.formats.duel import DEFAULT_MARGIN, DEFAULT_MAX_GAMES, DuelTest
from mk_tourney.harness.names import folded, told_apart
from mk_tourney.harness.play.work import BotSpec
from mk_tourney.harness.progress import Progress
from mk_tourney.harness.publish import wording
from mk_tourney.harness.publish.terminal import wrapped
from mk_tourney.harness.settings import limits_from, new_seed, read_flags, rules_from, usable_cores
from mk_tourney.harness.text import counted


@click.command()
@click.argument("arguments", metavar="A B", nargs=2)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--margin", metavar="POINTS", help="The least lead over 50% to detect. [default: 2]")
@click.option("--max-games", metavar="N", help="Give up after this many. [default: 20000]")
@rule_flags
@seed_flag
@workers_flag
@limit_flags
def command(arguments: tuple[str, str], as_json: bool, **flags: object) -> None:
    """Find out which of two bots is stronger, in as few games as that takes.

    A and B are names, .py files or bots' folders. They may be two versions of one bot.
    """
    at_least_a_pair = partial(options.whole_number, least=2, most=options.MAX_GAMES)
    given = read_flags(flags, margin=options.margin, max_games=at_least_a_pair)
    limits, rules, progress = limits_from(given), rules_from(given), Progress()
    with Finder(limits) as finder:
        first, second = _named_apart([finder.one(argument) for argument in arguments], arguments)
        if not limits.trusted:
            progress.warn_of_sandbox(finder.layers)
    margin = given.get("margin", DEFAULT_MARGIN)
    test = DuelTest(margin, given.get("max_games", DEFAULT_MAX_GAMES))
    duel = Duel((first, second), rules, given.get("seed") or new_seed(), test)
    if "seed" not in given:
        progress.say(f"Seed: {duel.seed}")
    try:
        workers = given.get("workers", usable_cores())
        duel.play(limits, workers, lambda: progress.status(f"{first.name} {_record(test)}"))
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"So far {first.name} {_record(test)}.")
        raise
    finally:
        progress.close()
    for name, fault in duel.first_faults.items():
        cause = wording.cause(fault.kind, fault.message)
        progress.warn(f"{name} forfeited {counted(duel.faults[name], 'game')}. The first: {cause}")
    click.echo(json.dumps(_document(duel)) if as_json else wrapped(_verdict(duel, margin)))


def _named_apart(bots: Sequence[BotSpec], arguments: Sequence[str]) -> list[BotSpec]:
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


def _verdict(duel: Duel, margin: float) -> str:
    first, second = (bot.name for bot in duel.bots)
    test = duel.test
    if test.verdict == "first":
        return f"{first} is stronger than {second}: it {_record(test)}."
    if test.verdict == "second":
        return f"{second} is stronger than {first}: it {_record(test, of_second=True)}."
    if test.verdict == "level":
        return (
            f"{first} and {second} are too close to tell apart: {first} {_record(test)}. Neither "
            f"is likely to win more than {0.5 + margin:.1%}; a smaller --margin looks closer."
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
