"""Holds the published files against the report that the games give."""

import html
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mk_tourney.harness.analysis.leaderboard import Leaderboard
from mk_tourney.harness.analysis.report import Details, Report
from mk_tourney.harness.publish.markdown import escaped
from mk_tourney.harness.store.games import Store

# Words are no results, and their wording may differ between versions.
_NOT_COMPARED = {"description", "reason", "message", "traceback", "warnings", "first_faults"}
_TOLERANCE = 2e-3  # machines differ in the last bits, and some figures come from random draws


def board_problems(
    board: Leaderboard, details: Details, true: Report, store: Store
) -> Iterator[str]:
    yield from _differences("leaderboard.json", _by_name(board), _by_name(true.board))
    for key in "beat", "rounds":
        published, given = (
            asdict(Details(one.beat, one.rounds))[key] for one in (details, true.details)
        )
        yield from _differences(f"details.json.gz, {key}", published, given)
    for game in details.games:
        place = store.locate(game.id)
        stored = store.game(*place) if place else None
        if stored is None or (game.seating, game.winner, game.moves) != (
            stored.seating,
            stored.winner,
            stored.moves,
        ):
            yield f"details.json.gz: game {game.id or game.name} is not the stored one."


def ranking_problems(board: Leaderboard, folder: Path) -> Iterator[str]:
    """The files that people read must have each bot's name beside its rating, in their order."""
    files: dict[str, tuple[str, Callable[[str, Any], tuple[str, str]]]] = {
        "leaderboard.csv": ("\n", lambda name, mu: (name, f",{mu},")),
        "README.md": ("\n", lambda name, mu: (f" {escaped(name)} ", f" {mu:.2f} ±")),
        "index.html": ("<tr", lambda name, mu: (f">{html.escape(name)}<", f"<b>{mu:.2f}</b>")),
    }
    for file, (separator, texts) in files.items():
        if (folder / file).is_file():
            lines = iter((folder / file).read_text("utf-8", "replace").split(separator))
            for row in board.ranked:
                if not any(all(text in line for text in texts(row.name, row.mu)) for line in lines):
                    yield f"{file} does not have {row.name} at rank {row.rank} with {row.mu}."
                    break


def _by_name(board: Leaderboard) -> dict[str, Any]:
    plain = asdict(board)
    order = [row.name for row in board.ranked]
    return plain | {"entries": {row["name"]: row for row in plain["entries"]}, "order": order}


def _differences(where: str, published: Any, true: Any) -> Iterator[str]:
    if isinstance(published, dict) and isinstance(true, dict):
        for key in true | published:
            if key not in _NOT_COMPARED or not isinstance(true.get(key), str | list | None):
                yield from _differences(f"{where}, {key}", published.get(key), true.get(key))
    elif isinstance(published, list) and isinstance(true, list) and len(published) == len(true):
        for at, pair in enumerate(zip(published, true, strict=True)):
            yield from _differences(f"{where} {at + 1}", *pair)
    elif published != true and not _is_close(published, true):
        yield f"{where} is {_shown(published)}, but the games give {_shown(true)}."


def _is_close(one: object, other: object) -> bool:
    return (
        isinstance(one, float)
        and isinstance(other, float)
        and math.isclose(one, other, abs_tol=_TOLERANCE)
    )


def _shown(value: object) -> str:
    return (
        "nothing" if value is None else "a record" if isinstance(value, dict) else str(value)[:80]
    )
