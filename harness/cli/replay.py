"""`mk-tourney replay`: list a tournament's kept games, or tell one."""

from pathlib import Path

import click

from mk_tourney.engine import Rules
from mk_tourney.harness.publish.reading import Results
from mk_tourney.harness.publish.terminal_replay import listing, story
from mk_tourney.harness.records.errors import UsageError


@click.command("replay")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("number", metavar="[GAME]", type=int, required=False)
def command(folder: Path, number: int | None) -> None:
    """List the games kept in DIR, numbered from 1, or tell game GAME turn by turn.

    A tournament keeps some games from across its tables, and each bot's first faults.
    """
    results = Results(folder)
    rules = Rules.from_dict(results.board().tournament.rules)
    games = results.details.games
    if number is None:
        click.echo(listing(games) if games else "No game has been kept yet.")
    elif 1 <= number <= len(games):
        click.echo("\n".join([f"Game {number}", *story(games[number - 1], rules)]))
    else:
        kept = f"choose from 1 to {len(games)}" if games else "none has been kept yet"
        raise UsageError(f"there is no game {number} in {folder}: {kept}.")
