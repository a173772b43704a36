"""A tournament's README.md."""

import html
import json
import re
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from mk_tourney.harness.publish import wording
from mk_tourney.harness.publish.board import Board, Row
from mk_tourney.harness.publish.details import Details
from mk_tourney.harness.text import counted, printable

MARKER = "<!-- Written by mk-tourney, which replaces this file. -->"
# An underscore inside a word is plain text, and bots' names are full of them.
_SPECIAL = re.compile(r"[\\`*\[\]|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(?=[-+#=])")


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("blue_spread | <b>_hi_</b>"))
    blue_spread \| &lt;b&gt;\_hi\_&lt;/b&gt;
    """
    text = html.escape(printable(text).replace("\n", " "), quote=False)
    return _OPENS_A_BLOCK.sub(r"\\", _SPECIAL.sub(r"\\\g<0>", text))


def pipe_table(headers: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int]) -> str:
    """Tabulate cells that are already escaped."""
    if not rows:
        return ""
    align = ["left" if at in left else "right" for at in range(len(headers))]
    return tabulate(rows, headers, tablefmt="pipe", colalign=align, disable_numparse=True)


def board_markdown(board: Board) -> str:
    tournament = board.tournament
    size = f"{counted(len(board.ranked), 'bot')}, {counted(board.games, 'game')}"
    conditions = wording.conditions(board).items()
    parts = [
        MARKER,
        f"# {escaped(wording.title(tournament))}",
        escaped(f"{wording.edition(tournament)}: {size}. {wording.verdict(board)}"),
        *(f"> {escaped(note)}" for note in (wording.unfinished(board), *board.warnings) if note),
        _ranking(board),
        wording.EXPLANATION,
        "Open [index.html](index.html) in a browser for head-to-head results and replays. The "
        "figures are also in [leaderboard.csv](leaderboard.csv) and "
        "[leaderboard.json](leaderboard.json).",
        "## Rules and settings",
        "\n".join(f"- **{name}:** {escaped(text)}" for name, text in conditions),
        *_unranked(board),
        *_faults(board),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def head_to_head_markdown(board: Board, details: Details) -> str:
    names = [row.name for row in board.ranked]
    rows = [
        [escaped(name), *(wording.share(*details.record(name, other)) for other in names)]
        for name in names
    ]
    return f"{wording.HEAD_TO_HEAD}\n\n{pipe_table(['Bot', *map(escaped, names)], rows, [0])}\n"


def _ranking(board: Board) -> str:
    rows = [
        [
            ("=" if tied else "") + wording.rank(row),
            escaped(row.name),
            wording.rating(row),
            wording.rank_range(row),
            escaped(wording.chance(row)),
            f"{row.games:,}",
            wording.win_rate(row),
            f"{row.faults:,}",
            escaped(row.description),
        ]
        for row, tied in board.with_ties()
    ]
    headers = ["#", "Bot", "Rating", "Ranks", "Best", "Games", "Won", "Faults", "Description"]
    return pipe_table(headers, rows, left=[1, 8])


def _unranked(board: Board) -> Iterator[str]:
    if board.unranked:
        yield "## Not ranked"
        rows = [
            [escaped(cell) for cell in (row.name, *wording.absence(row))] for row in board.unranked
        ]
        yield pipe_table(["Bot", "Status", "Reason"], rows, left=[0, 1, 2])


def _faults(board: Board) -> Iterator[str]:
    if faulty := [row for row in board.entries if row.first_faults]:
        yield "## Faults"
        yield (
            "In this folder, `mk-tourney replay . NUMBER` tells a game turn by turn. "
            "`first_faults` in leaderboard.json holds each traceback and position."
        )
    for row in faulty:
        yield from _faults_of(row)


def _faults_of(row: Row) -> Iterator[str]:
    yield f"### {escaped(row.name)}: {counted(row.faults, 'fault')}"
    yield "\n".join(
        f"- Replay {note.replay}, after {counted(note.move, 'move')}: "
        + escaped(wording.cause(note.kind, note.message))
        for note in row.first_faults
    )
    first = row.first_faults[0]
    if first.traceback:
        yield _fenced(first.traceback, "text")
    yield f"The position in replay {first.replay}, for `State.from_dict`:"
    yield _fenced(json.dumps(first.position), "json")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text)}\n{fence}"
