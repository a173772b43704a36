"""Tables for a terminal, at most 80 columns wide."""

from collections.abc import Iterator, Sequence

from tabulate import simple_separated_format, tabulate
from wcwidth import wcswidth, wcwidth

from mk_tourney.harness.publish import wording
from mk_tourney.harness.publish.board import Board, board_of
from mk_tourney.harness.publish.details import Details
from mk_tourney.harness.report import Report
from mk_tourney.harness.text import counted, printable

WIDTH = 80
_GRID_COLUMNS = 8


def leaderboard_text(report: Report) -> str:
    """Return the ranking, its conditions and what went wrong, with no final newline."""
    return board_text(board_of(report, keep_paths=True))


def board_text(board: Board) -> str:
    games = counted(board.games, "game")
    conditions = wording.conditions(board, brief=True)
    headline = f"{wording.title(board.tournament)}: {games} ({conditions['Schedule']})."
    parts = [
        wrapped(f"{headline} {wording.unfinished(board)}"),
        _ranking(board),
        wrapped(
            " ".join(f"{name}: {conditions[name]}." for name in ("Rules", "Rating", "Sandbox"))
        ),
        "\n".join(_troubles(board)),
    ]
    return "\n\n".join(part for part in parts if part)


def _ranking(board: Board) -> str:
    if not board.ranked:
        return wording.verdict(board)
    ties = list(board.with_ties())
    rows = [
        [
            ("=" if tied else "") + wording.rank(row),
            row.name,
            wording.rating(row),
            wording.rank_range(row),
            f"{row.games:,}",
            wording.win_rate(row),
            f"{row.faults:,}",
        ]
        for row, tied in ties
    ]
    headers = ["#", "Bot", "Rating", "Ranks", "Games", "Won", "Faults"]
    lines = [fitted_table(headers, rows, text_columns=[1]), "± and Ranks are 95% intervals."]
    if any(tied for _, tied in ties):
        lines[-1] += " = means not separable from the bot above."
    return "\n".join(lines)


def _troubles(board: Board) -> Iterator[str]:
    for row in board.entries:
        if not row.estimate:
            status, reason = wording.absence(row)
            yield wrapped(f"{row.name} ({status}): {reason}", "  ")
        elif row.faults:
            yield wrapped(f"{row.name} forfeited {counted(row.faults, 'game')}.", "  ")
        if row.first_faults:
            yield wrapped(wording.first_fault(row), "    ", first="  ")


def head_to_head_text(board: Board, details: Details) -> str:
    """Return the matrix in blocks of columns, each headed by the opponents' ranks."""
    names = [row.name for row in board.ranked]
    if not names:
        return wording.verdict(board)
    blocks = [wrapped(wording.HEAD_TO_HEAD + " Columns are numbered like the rows.")]
    # Short names leave room for more columns.
    room = (WIDTH - 6 - max(map(wcswidth, names))) // 5
    step = max(room, _GRID_COLUMNS)
    for start in range(0, len(names), step):
        opponents = names[start : start + step]
        headers = ["#", "Bot", *(str(start + at + 1) for at in range(len(opponents)))]
        rows = [
            [str(place), name, *(wording.share(*details.record(name, b)) for b in opponents)]
            for place, name in enumerate(names, start=1)
        ]
        blocks.append(fitted_table(headers, rows, text_columns=[1]))
    return "\n\n".join(blocks)


def fitted_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], text_columns: Sequence[int]
) -> str:
    """Tabulate within the width: close up the columns, and then fold the first text column."""
    cells = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    gaps = len(widths) - 1
    gap = 2 if sum(widths) + 2 * gaps <= WIDTH else 1
    folded = text_columns[0]
    widths[folded] -= max(0, sum(widths) + gap * gaps - WIDTH)
    lines = []
    for row in cells:
        for at, piece in enumerate(_fold(row[folded], max(widths[folded], 8))):
            line = [""] * len(row) if at else row.copy()
            line[folded] = piece
            lines.append(line)
    # As a row of its own, the header escapes the padding that tabulate would give it.
    lines.insert(1, ["-" * max(map(wcswidth, column)) for column in zip(*lines, strict=True)])
    table = tabulate(
        lines,
        tablefmt=simple_separated_format(" " * gap),
        colalign=["left" if at in text_columns else "right" for at in range(len(headers))],
        disable_numparse=True,
    )
    return "\n".join(line.rstrip() for line in table.splitlines())


def wrapped(text: str, indent: str = "", first: str = "") -> str:
    """Wrap by the columns that characters take, which `textwrap` does not count."""
    lines = _fold(printable(text), WIDTH - max(len(indent), len(first)))
    return first + f"\n{indent}".join(lines)


def _fold(text: str, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and wcswidth(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        if lines[-1]:
            lines.append("")
        used = 0
        for char in word:
            if used + wcwidth(char) > width:
                lines.append("")
                used = 0
            lines[-1] += char
            used += wcwidth(char)
    return lines
