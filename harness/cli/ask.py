"""`mk-tourney ask`: what does a bot do in a saved position?"""

from pathlib import Path

import click

from mk_tourney.harness.analysis.decisions import advice
from mk_tourney.harness.cli.flags import limit_flags
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.flags import make_settings
from mk_tourney.harness.workflows.ask import ask, read_position
from mk_tourney.harness.workflows.discovery import Finder


@click.command("ask")
@click.argument("argument", metavar="BOT")
@click.argument("file", metavar="POSITION.json", type=click.Path(path_type=Path))
@limit_flags
def command(argument: str, file: Path, **flags: object) -> None:
    """Print the action that a bot takes in a position, such as `replay --save` writes."""
    limits, state, progress = make_settings(flags).limits, read_position(file), Progress()
    with Finder(limits) as finder:
        action, note = ask(finder.one(argument), state, limits)
    click.echo(action)
    if note:
        progress.say(f"It notes: {note}")
    progress.say(advice(state))
