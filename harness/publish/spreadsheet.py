"""The leaderboard as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields

from mk_tourney.harness.analysis.leaderboard import Estimate, Leaderboard
from mk_tourney.harness.analysis.report import Details
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.text import printable

_CONTRACT = ("rank", "name", "mu", "sigma", "games", "wins", "faults", "status", "reason")
_ESTIMATE = tuple(field.name for field in fields(Estimate))
MARKER = "mk_tourney_version"  # a column
# A spreadsheet runs such text, and in some countries it also starts a cell at each semicolon.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|;)(?=[\s"]*[-=+@])""")


def board_csv(board: Leaderboard) -> str:
    """Return a row a bot. The rules and settings are columns too, the same in every row."""
    settings = asdict(board.tournament)
    version = settings.pop("version")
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
    return csv_text([header, *rows])


def names_csv(entries: Iterable[Entry]) -> str:
    """Return the organiser's own table of who is who."""
    rows = [
        [
            entry.source.origin,
            entry.name,
            "; ".join(entry.source.student),
            entry.reason if entry.fault else "",
        ]
        for entry in entries
        if not entry.source.installed
    ]
    return csv_text(
        [["source", "name", "student", "problem"], *([printable(c) for c in row] for row in rows)]
    )


def head_to_head_csv(board: Leaderboard, details: Details) -> str:
    names = [row.name for row in board.ranked]
    rows: list[list[object]] = [["name", *names]]
    for name in names:
        records = (details.record(name, other) for other in names)
        rows.append([name, *(round(a / (a + b), 4) if a + b else None for a, b in records)])
    return csv_text(rows)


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
