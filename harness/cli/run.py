"""mk-tourney run"""

import click

from mk_tourney.harness.cli.flags import names_flag, playing_flags, switch
from mk_tourney.harness.cli.terminal import outlive_the_terminal


@click.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--format", metavar="round-robin|swiss", help="[default: round-robin]")
@click.option("--players", metavar="N", help="Seats: 2 to 4, or 5 with an expansion. [default: 2]")
@click.option("--games", metavar="N", help="Games a table. [default: 200, within --max-games]")
@click.option("--rounds", metavar="N", help="Swiss rounds. [default: log2 of the field, plus 2]")
@click.option("--max-games", metavar="N", help="Games in all, at most. [default: 500000]")
@click.option(
    "--rating", metavar="batch|classic|luck", help="How to fit TrueSkill. [default: batch]"
)
@click.option("--out", metavar="DIR", help="[default: a folder under leaderboards/local/]")
@click.option("--title", metavar="TEXT", help="A name for the leaderboard's heading.")
@names_flag
@click.option("--config", metavar="FILE.toml", help="Read settings from a file; flags override it.")
@switch("--fresh", "Start the folder's tournament over.")
@switch("--retry-faults", "Play forfeited games again.")
@playing_flags
def command(**flags: object) -> None:
    """Play a tournament and print its leaderboard.

    BOT is a name, a .py file, a folder, or a .zip or .tar.gz such as a class's download. With none,
    the house bots, installed plugins and bots/submitted/ play. Only games that the folder lacks
    are played, so the same command resumes an interrupted run.
    """
    from mk_tourney.harness.schedule.progress import Progress
    from mk_tourney.harness.settings.flags import make_settings

    settings = make_settings(flags)  # before the slow imports, so that a mistake is told at once

    from mk_tourney.harness.publish.scrub import scrubbed
    from mk_tourney.harness.publish.terminal import board_text
    from mk_tourney.harness.workflows.run import TooFewLeft, run

    outlive_the_terminal()
    progress = Progress()
    try:
        report = run(settings, progress)
    except TooFewLeft as error:
        click.echo(board_text(scrubbed(error.report, keep_paths=True).board))
        raise
    click.echo(board_text(scrubbed(report, keep_paths=True).board))
    progress.say(f"Open {settings.out / 'index.html'} for the details and replays.")
