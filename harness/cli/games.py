"""`mk-tourney games`: find games in a tournament's store, or export them."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from mk_tourney.harness.analysis.game_list import GameList, Listed, Query
from mk_tourney.harness.publish import exports
from mk_tourney.harness.publish.columns import fitted_columns, wrapped
from mk_tourney.harness.publish.outputs import BOARD_FILE
from mk_tourney.harness.publish.reading import Results, last_run_in, read_board
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import Game
from mk_tourney.harness.records.limits import MAX_GAMES
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings import values
from mk_tourney.harness.settings.flags import read_flag
from mk_tourney.harness.store.games import Store

_LISTED = 20


@click.command("games")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--bot", metavar="NAME", help="Only this bot's games.")
@click.option(
    "--against", metavar="NAME", multiple=True, help="Only with this bot at the table too."
)
@click.option("--won", is_flag=True, help="Only those that --bot won.")
@click.option("--lost", is_flag=True, help="Only those that it did not.")
@click.option("--faults", is_flag=True, help="Only games with a fault.")
@click.option(
    "--sort",
    type=click.Choice(["length", "upset", "luck"], case_sensitive=False),
    help="The longest, the most surprising or the luckiest wins first.",
)
@click.option(
    "--limit", metavar="N", help=f"How many games. [default: {_LISTED}; all in an export]"
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", *exports.WRITERS], case_sensitive=False),
    default="table",
)
@click.option(
    "--moves", is_flag=True, help="Export a row for each decision; with --bot, only its own."
)
def command(
    folder: Path, won: bool, lost: bool, limit: str | None, form: str, moves: bool, **filters: Any
) -> None:
    """List, filter or export the games of the tournament in DIR."""
    if (won and lost) or ((won or lost) and not filters["bot"]):
        raise UsageError("give either --won or --lost, and say whose games with --bot NAME.")
    if moves and form == "table":
        raise UsageError("--moves is for an export: add --format csv, jsonl or parquet.")
    most = _LISTED if form == "table" else None
    if limit is not None:
        most = read_flag("limit", limit, partial(values.whole_number, least=1, most=MAX_GAMES))
    with last_run_in(folder) as (run, store):
        query = Query(won=won if won or lost else None, limit=most, **filters)
        games = GameList(run, store, _ratings(folder), query)
        if form == "table":
            click.echo(_table(list(games), games.count(), query.sort, folder))
        elif moves:
            rows = exports.decision_rows(_with_moves(games, store), run.settings.rules, games.bot)
            exports.WRITERS[form](exports.DECISION_COLUMNS, rows, sys.stdout.buffer)
        else:
            columns = exports.game_columns(run.settings.players)
            exports.WRITERS[form](columns, exports.game_rows(games), sys.stdout.buffer)


def _ratings(folder: Path) -> dict[str, float]:
    """The published ones will do, and save rating every game again."""
    board = read_board(folder) if (folder / BOARD_FILE).exists() else Results(folder).board()
    return {row.name: row.mu for row in board.entries if row.mu is not None}


def _with_moves(games: Iterable[Listed], store: Store) -> Iterator[Game]:
    lacking = 0
    for listed in games:
        game = store.game(listed.label, listed.number)
        lacking += game is None
        yield from filter(None, [game])
    if lacking:
        Progress().warn(f"{counted(lacking, 'game')} from version 0.1 had no moves to export.")


def _table(games: Sequence[Listed], total: int, sort: str | None, folder: Path) -> str:
    if not games:
        return "No game fits."
    figure = sort if sort in ("upset", "luck") else None
    rows = [
        [
            game.id + "?" * (not game.has_moves),
            ", ".join(
                name + "*" * (seat == game.winner) + "!" * (name in game.forfeited)
                for seat, name in enumerate(game.seating)
            ),
            f"{game.turns:,}",
            *([_signed(getattr(game, figure))] if figure else []),
        ]
        for game in games
    ]
    headers = ["Game", "Bots, by seat", "Turns", *([figure.capitalize()] if figure else [])]
    key = "* won, ! forfeited" + ", ? has no moves: version 0.1 stored it" * any(
        not game.has_moves for game in games
    )
    tell = f"`mk-tourney replay {shlex.quote(str(folder))} GAME` tells one."
    return "\n".join(
        [
            fitted_columns(headers, rows, [1, 0]),
            key,
            wrapped(f"{len(games):,} of {counted(total, 'game')}. {tell}"),
        ]
    )


def _signed(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:+.2f}"
