"""`mk-tourney check`: the gate for a submission."""

import shlex
from collections.abc import Mapping
from typing import Any

import click

from mk_tourney.harness.checkup import foreground, telling, trials
from mk_tourney.harness.checkup.candidates import candidates, examined, opponents
from mk_tourney.harness.cli.flags import sandbox_flags, workers_flag
from mk_tourney.harness.discovery import Finder
from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.progress import Progress
from mk_tourney.harness.settings import limits_from, read_flags, usable_cores
from mk_tourney.harness.text import counted

_KEPT = ("seed", "time_limit")  # the flags that a repeated game depends on


@click.command()
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--game", metavar="GAME", help="Repeat one game in the foreground, unsandboxed.")
@click.option("--seed", metavar="TEXT", help="Try other games. [default: always the same ones]")
@workers_flag
@sandbox_flags
def command(bots: tuple[str, ...], game: str | None, **flags: object) -> None:
    """Test a bot as a submission is tested. Exits with 1 if it fails.

    BOT is a name, a .py file or a folder. Several bots get a line each.
    """
    given = read_flags(flags)
    passed = _check(bots, given) if game is None else _repeat(bots, game, given)
    raise SystemExit(0 if passed else 1)


def _check(bots: tuple[str, ...], given: Mapping[str, Any]) -> bool:
    limits, progress = limits_from(given), Progress()
    with Finder(limits) as finder:
        entries, house = candidates(finder, bots), opponents(finder)
        progress.warn_of_sandbox(finder.layers)
        progress.warn_of_skipped(dict.fromkeys(finder.skipped))
    progress.say(f"Checking {counted(len(entries), 'bot')} ...")
    seed, workers = given.get("seed", trials.DEFAULT_SEED), given.get("workers", usable_cores())
    results = examined(entries, house, seed, limits, workers)
    if len(entries) == 1:
        (found,) = results
        kept = [f"--{name.replace('_', '-')}={given[name]}" for name in _KEPT if name in given]
        repeat = shlex.join(["mk-tourney", "check", bots[0], *kept, "--game"])
        click.echo(telling.report(found, limits, repeat))
        return telling.has_passed(found)
    passed, width = 0, max((len(entry.name) for entry in entries), default=0)
    for found in results:
        click.echo(telling.summary_line(found, width))
        passed += telling.has_passed(found)
    progress.say(f"{passed} of {len(entries)} passed. Check one file alone for its full report.")
    return passed == len(entries)


def _repeat(bots: tuple[str, ...], name: str, given: Mapping[str, Any]) -> bool:
    game, limits = trials.game_named(name), limits_from(given)
    if len(bots) > 1 or limits.require_sandbox:
        raise UsageError(
            "--game plays one bot outside the sandbox: give one BOT, and no --require-sandbox."
        )
    foreground.take_hosts_hash_seed()
    with Finder(limits) as finder:
        bot, house = finder.one(bots[0]), opponents(finder)
    Progress().say(f"Playing {name} here, with no sandbox and no time limit. Ctrl-C stops it.")
    row, fault = foreground.repeat(bot, house, game, given.get("seed", trials.DEFAULT_SEED), limits)
    if fault:
        click.echo(telling.fault_text(fault, f"in game {name}"))
        return False
    outcome = "won" if row.winning_bot == 0 else "did not win"
    used = f"{row.first_bots_seconds:.2g} s of CPU time"
    click.echo(f"{bot.name} {outcome}, in {counted(row.turns, 'turn')} and {used}.")
    is_in_time = row.first_bots_seconds <= limits.time
    click.echo("No fault." if is_in_time else f"That is over {limits.time:g} s, and would forfeit.")
    return is_in_time
