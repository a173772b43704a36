"""`mk-tourney replay`: list a tournament's kept games, or tell one."""

from pathlib import Path

import click

from mk_tourney.engine import Rules
from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.publish.reading import Source
from mk_tourney.harness.publish.retelling import listing, story


@click.command("replay")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("number", metavar="[GAME]", type=int, required=False)
def command(folder: Path, number: int | None) -> None:
    """List the games kept in DIR, numbered from 1, or tell game GAME turn by turn.

    A tournament keeps some games from across its tables, and each bot's first faults.
    """
    source = Source(folder)
    rules = Rules.from_dict(source.board().tournament.rules)
    games = source.details.games
    if number is None:
        click.echo(listing(games) if games else "No game has been kept yet.")
    elif 1 <= number <= len(games):
        click.echo("\n".join([f"Game {number}", *story(games[number - 1], rules)]))
    else:
        kept = f"choose from 1 to {len(games)}" if games else "none has been kept yet"
        raise UsageError(f"there is no game {number} in {folder}: {kept}.")
