"""`mk-tourney verify`: are these the results that the seed and the rules give?"""

import re
from pathlib import Path

import click

from mk_tourney.harness.publish import labels
from mk_tourney.harness.publish.columns import wrapped
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.workflows.verify.tournament import Verification, verify

_MOST_SHOWN = 20
_CANNOT_PROVE = (
    "No bot was run, so this cannot prove that the moves are the ones that the bots chose, that a "
    "fault was real, or that every entry was let in. Nor can it prove that the organiser kept the "
    "seed to herself, or tried only these settings: compare them with those announced."
)


@click.command("verify")
@click.argument("path", metavar="DIR|ARCHIVE.zip", type=click.Path(path_type=Path))
@click.option("--commitment", metavar="HEX", help="The one that was announced before the deadline.")
def command(path: Path, commitment: str | None) -> None:
    """Check the seed, play every game again through the rules, and rate them again.

    Exits with 1 if anything differs. It runs no bot's code.
    """
    announced = None if commitment is None else commitment.strip().lower()
    if announced is not None and not re.fullmatch("[0-9a-f]{64}", announced):
        raise UsageError("--commitment is 64 hexadecimal digits. Copy it from the announcement.")
    found = verify(path, announced, Progress())
    for problem in found.problems[:_MOST_SHOWN]:
        click.echo(wrapped(problem, "  "))
    if found.problems:
        more = f", of which these are the first {_MOST_SHOWN}" * (len(found.problems) > _MOST_SHOWN)
        click.echo(f"\nFAIL: {counted(len(found.problems), 'problem')}{more}.")
        raise SystemExit(1)
    click.echo(_passed(found, announced))


def _passed(found: Verification, announced: str | None) -> str:
    board = found.board
    if announced:
        seed = "The seed fits the commitment that you gave."
    elif board.commitment:
        seed = "The seed fits the leaderboard's own commitment. "
        seed += f"Check that it is the one announced: {board.commitment}"
    else:
        seed = "There is no commitment, so the organiser could have chosen the seed."
    conditions = labels.conditions(board)
    parts = [
        seed,
        f"All {counted(found.games, 'game')} follow the rules and the seed's dice, none is "
        "missing, and they give the published leaderboard.",
        f"{labels.title(board.tournament)}. "
        + " ".join(
            f"{name}: {conditions[name]}."
            for name in ("Seeds", "Rules", "Schedule", "Rating")
            if name in conditions
        ),
        _CANNOT_PROVE,
        "PASS",
    ]
    return "\n\n".join(map(wrapped, parts))
