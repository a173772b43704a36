"""`mk-tourney leaderboard`: print, index or export results that exist already."""

import io
from collections.abc import Callable
from pathlib import Path

import click

from mk_tourney.harness.analysis.leaderboard import Leaderboard
from mk_tourney.harness.analysis.report import Details, HeadToHead
from mk_tourney.harness.publish import json_files, markdown, site, spreadsheet, terminal
from mk_tourney.harness.publish.folder import write_new_file
from mk_tourney.harness.publish.reading import Results, require_folder
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.text import counted, printable

_RANKINGS: dict[str, Callable[[Leaderboard], str]] = {
    "table": terminal.board_text,
    "markdown": markdown.board_markdown,
    "csv": spreadsheet.board_csv,
    "json": lambda board: json_files.to_json(board, indent=2),
}
_MATRICES: dict[str, Callable[[Leaderboard, Details], str]] = {
    "table": terminal.head_to_head_text,
    "markdown": markdown.head_to_head_markdown,
    "csv": spreadsheet.head_to_head_csv,
    "json": lambda board, details: json_files.to_json(HeadToHead.of(board, details)),
}


@click.command("leaderboard")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_RANKINGS), case_sensitive=False),
    help="How to print it.  [default: table]",
)
@click.option("--head-to-head", is_flag=True, help="Print who beat whom instead of the ranking.")
@click.option("--history", metavar="NAME", help="Print one bot's versions instead of the ranking.")
@click.option(
    "--excel",
    metavar="FILE.xlsx",
    type=click.Path(path_type=Path),
    help="Write the ranking and who beat whom as a workbook.",
)
@click.option(
    "--export",
    metavar="SITE",
    type=click.Path(path_type=Path),
    help="Copy only the public files to SITE, for a static host. DIR may be a folder of "
    "tournaments: they are all copied, with an index.",
)
@click.option(
    "--index", is_flag=True, help="Write an index of the tournaments in DIR's subfolders."
)
def command(
    folder: Path,
    form: str | None,
    head_to_head: bool,
    history: str | None,
    excel: Path | None,
    export: Path | None,
    index: bool,
) -> None:
    """Print or export the results of the tournament in DIR, without playing.

    DIR needs no store: a cloned folder of public files will do.
    """
    if (index or export or excel) and (form or head_to_head or history):
        raise UsageError(
            "--index, --export and --excel write files, so leave out --format, --head-to-head "
            "and --history."
        )
    if history and (head_to_head or form not in (None, "table", "json")):
        raise UsageError("--history prints a table or JSON, and does not go with --head-to-head.")
    require_folder(folder)
    if index:
        indexed = counted(site.write_index(folder), "tournament")
        click.echo(printable(f"Indexed {indexed} in {folder / 'index.html'}"))
    if export:
        exported = counted(site.export(folder, export), "tournament")
        click.echo(printable(f"Exported {exported} to {export / 'index.html'}"))
    if excel:
        _write_workbook(Results(folder), excel)
    if history:
        found = Results(folder).history(history)
        click.echo(
            json_files.to_json(found, 2).rstrip()
            if form == "json"
            else terminal.history_text(found)
        )
    elif not (index or export or excel):
        _print(Results(folder), form or "table", head_to_head)


def _write_workbook(results: Results, file: Path) -> None:
    if file.suffix.lower() != ".xlsx":
        raise UsageError(f"--excel needs a file whose name ends in .xlsx, not {file}.")
    spreadsheet.write_workbook(results.board(), results.details, workbook := io.BytesIO())
    write_new_file(file, workbook.getvalue())
    click.echo(printable(f"Wrote {file}"))


def _print(results: Results, form: str, head_to_head: bool) -> None:
    board = results.board(keep_paths=form == "table")
    text = _MATRICES[form](board, results.details) if head_to_head else _RANKINGS[form](board)
    for warning in board.warnings:
        click.echo(printable(f"Warning: {warning}"), err=True)
    click.echo(text.rstrip("\n"))
