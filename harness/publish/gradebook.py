"""The organiser's table for marking: a row for each entrant."""

import math
from collections.abc import Sequence

from mk_tourney.harness.analysis.leaderboard import Row
from mk_tourney.harness.analysis.report import Details, Report
from mk_tourney.harness.entries.names import file_name
from mk_tourney.harness.publish.spreadsheet import csv_text
from mk_tourney.harness.records.text import printable
from mk_tourney.harness.store.last_run import LastRun

GRADEBOOK = "gradebook.csv"
NOT_MET = "not met"
_Z_95_ONE_SIDED = 1.645
_COLUMNS = ("source", "student", "name", "page", "status", "rank", "rating", "low", "high")
_MORE_COLUMNS = ("games", "wins", "faults", "reason", "same_code_as")


def page_name(name: str) -> str:
    return f"{file_name(name)}.html"


def beats(details: Details, name: str, other: str) -> str:
    """Say whether their games against each other show, with 95% confidence, that it wins more."""
    wins, losses = details.record(name, other)
    if not wins + losses:
        return NOT_MET
    return "yes" if wins - losses - 1 > _Z_95_ONE_SIDED * math.sqrt(wins + losses) else "no"


def gradebook_csv(report: Report, run: LastRun) -> str:
    rows = {row.name: row for row in report.board.entries}
    house = [name for name in sorted(rows) if run.entrant(name).is_house]
    withdrawn = [name for name, entrant in run.private.entrants.items() if entrant.is_withdrawn]
    lines = [
        _line(rows.get(name), name, run)
        + [
            beats(report.details, name, other) if name in rows and rows[name].rank else "no"
            for other in house
        ]
        for name in (*rows, *withdrawn)
        if not run.entrant(name).is_house
    ]
    return csv_text([[*_COLUMNS, *_MORE_COLUMNS, *(f"beats_{name}" for name in house)], *lines])


def _line(row: Row | None, name: str, run: LastRun) -> list[object]:
    entrant = run.entrant(name)
    who = printable(entrant.origin), printable("; ".join(entrant.student)), name
    if row is None:
        return [*who, None, "withdrawn", *[None] * 8, list(entrant.same_code_as)]
    interval: Sequence[float | None] = (
        (row.estimate.low, row.estimate.high) if row.estimate else (None, None)
    )
    standing = row.status, row.rank, row.mu, *interval, row.games, row.wins, row.faults, row.reason
    return [*who, page_name(name), *standing, list(entrant.same_code_as)]
