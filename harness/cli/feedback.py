"""`mk-tourney feedback`: what each entrant gets back."""

from functools import partial
from pathlib import Path

import click

from mk_tourney.harness.cli.terminal import outlive_the_terminal
from mk_tourney.harness.publish.gradebook import GRADEBOOK
from mk_tourney.harness.records.text import counted, printable
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.flags import read_flag
from mk_tourney.harness.workflows.feedback import write_feedback


@click.command("feedback")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="FOLDER",
    required=True,
    type=click.Path(path_type=Path),
    help="A folder of its own. Keep it private.",
)
@click.option(
    "--games",
    metavar="N",
    default="200",
    show_default=True,
    help="How many of each entry's games to review.",
)
def command(folder: Path, out: Path, games: str) -> None:
    """Write a private page for each entry in DIR's tournament, and a gradebook of them all."""
    most = read_flag("games", games, partial(values.whole_number, least=1, most=100_000))
    outlive_the_terminal()
    pages = counted(write_feedback(folder, out, most, Progress()), "page")
    click.echo(printable(f"Wrote {pages} to {out}. {out / GRADEBOOK} says whose each is."))
