"""Fits text to a terminal of 80 columns, by the width that its characters take."""

from collections.abc import Sequence

from tabulate import simple_separated_format, tabulate
from wcwidth import wcswidth, wrap

from mk_tourney.harness.records.text import printable

WIDTH = 80


def fitted_columns(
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
    grid = tabulate(
        lines,
        tablefmt=simple_separated_format(" " * gap),
        colalign=["left" if at in text_columns else "right" for at in range(len(headers))],
        disable_numparse=True,
    )
    return "\n".join(line.rstrip() for line in grid.splitlines())


def wrapped(text: str, indent: str = "", first: str = "") -> str:
    lines = _fold(printable(text), WIDTH - max(len(indent), len(first)))
    return first + f"\n{indent}".join(lines)


def _fold(text: str, width: int) -> list[str]:
    return wrap(" ".join(text.split()), width, break_on_hyphens=False, line_break="ascii") or [""]
