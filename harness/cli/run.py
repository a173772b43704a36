"""mk-tourney run"""

import click

from mk_tourney.harness.cli.flags import WithSeveralAgainst, names_flag, playing_flags, switch
from mk_tourney.harness.cli.terminal import outlive_the_terminal


@click.command(cls=WithSeveralAgainst)
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option(
    "--format",
    metavar="NAME",
    help="round-robin, swiss, gauntlet, adaptive or knockout. [default: round-robin]",
)
@click.option("--players", metavar="N", help="Seats: 2 to 4, or 5 with an expansion. [default: 2]")
@click.option("--games", metavar="N", help="Games a table. [default: 200, within --max-games]")
@click.option(
    "--rounds",
    metavar="N",
    help="Swiss or adaptive. [default in a Swiss: log2 of the field, plus 2]",
)
@click.option(
    "--against",
    metavar="BOT...",
    multiple=True,
    help="Gauntlet: the field that the BOTs play. [default: the house bots]",
)
@click.option(
    "--top",
    metavar="K",
    help="Adaptive: settle only who the best K are. Knockout: how many qualify.",
)
@click.option(
    "--budget", metavar="TIME", help="Adaptive: start no round after this long, such as 10m."
)
@click.option(
    "--from", "from_", metavar="DIR", help="Knockout: the finished tournament that seeds it."
)
@click.option("--max-games", metavar="N", help="Games in all, at most. [default: 500000]")
@click.option(
    "--rating", metavar="batch|classic|luck", help="How to fit TrueSkill. [default: batch]"
)
@click.option(
    "--anchor", metavar="NAME=RATING", multiple=True, help="Fix the scale to this bot. Repeatable."
)
@click.option(
    "--withdraw",
    metavar="NAME",
    multiple=True,
    help="Leave this entry out, and keep its past. Repeatable.",
)
@click.option(
    "--seed-file", metavar="FILE", help="Use the secret seed that `mk-tourney commit` wrote."
)
@click.option("--out", metavar="DIR", help="[default: a folder under leaderboards/local/]")
@click.option("--title", metavar="TEXT", help="A name for the leaderboard's heading.")
@names_flag
@click.option("--config", metavar="FILE.toml", help="Read settings from a file; flags override it.")
@switch("--fresh", "Start over, and set the folder's tournament aside.")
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

    make_settings(flags)  # before the slow imports, so that a mistake is told at once

    from mk_tourney.harness.publish.scrub import scrubbed
    from mk_tourney.harness.publish.terminal import board_text
    from mk_tourney.harness.workflows.final import settings_for
    from mk_tourney.harness.workflows.run import TooFewLeft, run

    outlive_the_terminal()
    settings, progress = settings_for(flags), Progress()
    try:
        report = run(settings, progress)
    except TooFewLeft as error:
        click.echo(board_text(scrubbed(error.report, keep_paths=True).board))
        raise
    click.echo(board_text(scrubbed(report, keep_paths=True).board))
    progress.say(f"Open {settings.out / 'index.html'} for the details and replays.")
