"""A tournament's index.html: one file that needs no network."""

import html
from collections.abc import Sequence

from mk_tourney.harness.publish.board import Board
from mk_tourney.harness.publish.details import Details
from mk_tourney.harness.publish.terminal import board_text

MARKER = '<meta name="generator" content="mk-tourney">'


def tournament_page(board: Board, details: Details, cpu_seconds: Sequence[float | None]) -> str:
    return (
        f'<!doctype html><meta charset="utf-8">{MARKER}<pre>{html.escape(board_text(board))}</pre>'
    )
