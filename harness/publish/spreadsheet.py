"""The leaderboard as CSV, and as an Excel workbook."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import BinaryIO

from mk_tourney.harness.analysis.leaderboard import Estimate, Leaderboard
from mk_tourney.harness.analysis.report import Details
from mk_tourney.harness.records.text import printable
from mk_tourney.harness.store.last_run import LastRun

_CONTRACT = ("rank", "name", "mu", "sigma", "games", "wins", "faults", "status", "reason")
_ESTIMATE = tuple(field.name for field in fields(Estimate))
MARKER = "mk_tourney_version"  # a column
# A spreadsheet runs such text, and in some countries it also starts a cell at each semicolon.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|;)(?=[\s"]*[-=+@])""")


def board_csv(board: Leaderboard) -> str:
    return csv_text(board_rows(board))


def write_workbook(board: Leaderboard, details: Details, file: BinaryIO) -> None:
    """Unlike a CSV file, it has no encoding, separator or decimal mark for Excel to guess at."""
    from xlsxwriter import Workbook

    sheets = {"Ranking": board_rows(board), "Head to head": head_to_head_rows(board, details)}
    with Workbook(file, {"in_memory": True}) as workbook:
        for title, rows in sheets.items():
            sheet = workbook.add_worksheet(title)
            for at, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, str | list):  # `write` would take {=...} for a formula
                        sheet.write_string(
                            at, column, cell if isinstance(cell, str) else " ".join(cell)
                        )
                    else:
                        sheet.write(at, column, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit()


def board_rows(board: Leaderboard) -> list[Sequence[object]]:
    """Return a row a bot. The rules and settings are columns too, the same in every row."""
    settings = asdict(board.tournament)
    version = settings.pop("version")
    del settings["own_work"]  # programs may count on the columns' places
    settings |= settings.pop("rules")
    settings |= {"missing_games": board.missing_games, "warnings": board.warnings, MARKER: version}
    rows = [
        [
            *(getattr(row, column) for column in _CONTRACT),
            *(getattr(row.estimate, column, None) for column in _ESTIMATE),
            round(row.wins / row.games, 4) if row.games else None,
            row.description,
            *[row.luck] * board.has_luck,
            *settings.values(),
            row.language,
        ]
        for row in board.entries
    ]
    luck = ["luck"] * board.has_luck
    header = [*_CONTRACT, *_ESTIMATE, "win_rate", "description", *luck, *settings, "language"]
    return [header, *rows]


def names_csv(run: LastRun) -> str:
    """Return the organiser's own table of who is who."""
    problems = dict(run.failures)
    rows = [
        [
            entrant.origin,
            name,
            "; ".join(entrant.student),
            "withdrawn" if entrant.is_withdrawn else problems.get(name, ""),
            " ".join(entrant.same_code_as),
        ]
        for name, entrant in run.private.entrants.items()
        if not entrant.is_house
    ]
    header = ["source", "name", "student", "problem", "same_code_as"]
    return csv_text([header, *([printable(cell) for cell in row] for row in rows)])


def head_to_head_csv(board: Leaderboard, details: Details) -> str:
    return csv_text(head_to_head_rows(board, details))


def head_to_head_rows(board: Leaderboard, details: Details) -> list[Sequence[object]]:
    names = [row.name for row in board.ranked]
    rows: list[Sequence[object]] = [["name", *names]]
    for name in names:
        records = (details.record(name, other) for other in names)
        rows.append([name, *(round(a / (a + b), 4) if a + b else None for a, b in records)])
    return rows


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = " ".join(value)
    return _BEFORE_A_FORMULA.sub(r"\g<0>'", value) if isinstance(value, str) else value
