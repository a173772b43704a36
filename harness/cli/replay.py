"""`mk-tourney replay`: list a tournament's games, or tell one."""

import json
from pathlib import Path

import click

from mk_tourney.harness.analysis.replay import positions
from mk_tourney.harness.publish.folder import write_new_file
from mk_tourney.harness.publish.page import game_page
from mk_tourney.harness.publish.reading import Results
from mk_tourney.harness.publish.terminal_replay import listing, story
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.text import printable


@click.command("replay")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("wanted", metavar="[GAME]", required=False)
@click.option("--move", metavar="N", type=int, help="Stop after N moves, and show the position.")
@click.option(
    "--save",
    metavar="FILE.json",
    type=click.Path(path_type=Path),
    help="With --move: write that position, for State.from_dict.",
)
@click.option(
    "--html",
    metavar="[FILE]",
    is_flag=False,
    flag_value="",
    help="Write the game as a page of its own instead.  [default: game-GAME.html]",
)
def command(
    folder: Path, wanted: str | None, move: int | None, save: Path | None, html: str | None
) -> None:
    """List the games of DIR's report, or tell GAME turn by turn. GAME is a number or an id."""
    if wanted is None and (move, save, html) != (None, None, None):
        raise UsageError("--move, --save and --html need a game: give its number or id after DIR.")
    if save and move is None:
        raise UsageError("--save writes one position: say which with --move N.")
    results = Results(folder)
    if wanted is None:
        games = results.details.games
        click.echo(listing(games) if games else "No game has been kept yet.")
        if results.board().missing_games:
            click.echo("Until the run ends, its new games may get other numbers. Ids never change.")
        return

    game, rules = results.game(wanted)
    if move is not None and not 0 <= move <= len(game.moves):
        raise UsageError(f"--move must be from 0 to {len(game.moves)} in this game, not {move}.")
    if html is None:
        click.echo("\n".join(story(game, rules, move)))
    else:
        path = Path(html or f"game-{game.name}.html")
        write_new_file(path, game_page(game, results.board().tournament).encode())
        moment = "" if move is None else f"#replay-{game.name}/move-{move}"
        click.echo(f"Wrote {path.resolve().as_uri()}{moment}")
    if save and move is not None:
        position = json.dumps(positions(game, rules)[move].to_dict(), indent=2)
        write_new_file(save, f"{position}\n".encode())
        click.echo(printable(f"Saved the position in {save}"))
