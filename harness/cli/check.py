"""`mk-tourney check`: the gate for a submission."""

import shlex
from dataclasses import replace

import click

from mk_tourney.harness.cli.flags import sandbox_flags, workers_flag
from mk_tourney.harness.executors.choice import usable_cores
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.flags import make_settings
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.settings.values import flag_of
from mk_tourney.harness.workflows.check import findings_text, foreground, trials
from mk_tourney.harness.workflows.check.candidates import candidates, examined, opponents
from mk_tourney.harness.workflows.discovery import Finder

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
    settings = make_settings(flags)
    settings = replace(settings, seed=settings.seed or trials.DEFAULT_SEED)
    kept = [f"{flag_of(name)}={flags[name]}" for name in _KEPT if flags[name] is not None]
    repeat = shlex.join(["mk-tourney", "check", bots[0], *kept, "--game"])
    with Finder(settings.limits) as finder:
        passed = (
            _repeat(finder, bots, game, settings)
            if game is not None
            else _check(finder, bots, settings, repeat)
        )
    raise SystemExit(0 if passed else 1)


def _check(finder: Finder, bots: tuple[str, ...], settings: Settings, repeat: str) -> bool:
    entries, house, progress = candidates(finder, bots), opponents(finder), Progress()
    progress.warn_of_sandbox(finder.layers)
    progress.warn_of_skipped(dict.fromkeys(finder.skipped))
    progress.say(f"Checking {counted(len(entries), 'bot')} ...")
    workers = settings.workers or usable_cores()
    results = examined(entries, house, settings.seed, settings.limits, workers)
    if len(entries) == 1:
        (found,) = results
        click.echo(findings_text.full_text(found, settings.limits, repeat))
        return found.has_passed
    passed, width = 0, max((len(entry.name) for entry in entries), default=0)
    for found in results:
        click.echo(findings_text.summary_line(found, width))
        passed += found.has_passed
    progress.say(f"{passed} of {len(entries)} passed. Check one file alone for its full report.")
    return passed == len(entries)


def _repeat(finder: Finder, bots: tuple[str, ...], name: str, settings: Settings) -> bool:
    game, limits = trials.game_named(name), settings.limits
    if len(bots) > 1 or limits.require_sandbox:
        raise UsageError(
            "--game plays one bot outside the sandbox: give one BOT, and no --require-sandbox."
        )
    foreground.take_hosts_hash_seed()
    bot, house = finder.one(bots[0]), opponents(finder)
    Progress().say(f"Playing {name} here, with no sandbox and no time limit. Ctrl-C stops it.")
    row, fault = foreground.repeat(bot, house, game, settings.seed, limits)
    if fault:
        click.echo(findings_text.fault_text(fault, f"in game {name}"))
        return False
    outcome = "won" if row.winning_bot == 0 else "did not win"
    used = f"{row.first_bots_seconds:.2g} s of CPU time"
    click.echo(f"{bot.name} {outcome}, in {counted(row.turns, 'turn')} and {used}.")
    is_in_time = row.first_bots_seconds <= limits.time
    click.echo("No fault." if is_in_time else f"That is over {limits.time:g} s, and would forfeit.")
    return is_in_time
