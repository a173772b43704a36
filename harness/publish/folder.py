"""A tournament's public files: which they are, whose they are, and replacing them safely."""

import gzip
import os
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.publish import documents, markdown, page, spreadsheet
from mk_tourney.harness.publish.board import board_of
from mk_tourney.harness.publish.details import details_of
from mk_tourney.harness.report import Report

BOARD_FILE = "leaderboard.json"
DETAILS_FILE = "details.json.gz"
# Each file that mk-tourney writes says so near its start.
_MARKERS = {
    DETAILS_FILE: documents.MARKER,
    BOARD_FILE: documents.MARKER,
    "leaderboard.csv": spreadsheet.MARKER,
    "index.html": page.MARKER,
    "README.md": markdown.MARKER,
}
PUBLIC_FILES = tuple(_MARKERS)
_START = 1024


def check_folder(folder: Path, names: Iterable[str] = PUBLIC_FILES) -> None:
    """Raise UsageError if publishing would replace a file that mk-tourney did not write."""
    for place in (folder, *folder.parents):
        if os.path.lexists(place) and not place.is_dir():
            raise UsageError(f"{place} is not a folder. Choose another place for the results.")
    for name in names:
        if os.path.lexists(folder / name) and not is_ours(folder / name):
            raise UsageError(
                f"{folder / name} was not written by mk-tourney, which will not replace it. "
                "Move it, or choose another folder."
            )


def write_folder(report: Report, folder: Path) -> None:
    """Publish a report. A reader sees each file whole, old or new."""
    write_files(public_files(report), folder)


def remove_published(folder: Path) -> None:
    """Remove the public files that mk-tourney wrote, and nothing else."""
    for name in PUBLIC_FILES:
        _draft(folder / name).unlink(missing_ok=True)
        if is_ours(folder / name):
            (folder / name).unlink()


def public_files(report: Report) -> dict[str, bytes]:
    board, details = board_of(report), details_of(report)
    cpu_seconds = [entry.cpu_seconds_a_game for entry in report.entries]
    return {
        DETAILS_FILE: gzip.compress(documents.to_json(details).encode(), 6, mtime=0),
        BOARD_FILE: documents.to_json(board, indent=2).encode(),
        "leaderboard.csv": spreadsheet.board_csv(board).encode(),
        "index.html": page.tournament_page(board, details, cpu_seconds).encode(),
        "README.md": markdown.board_markdown(board).encode(),
    }


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    check_folder(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        _replace(folder / name, content)


def is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_START)
    if path.suffix == ".gz":
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, _START)
        except zlib.error:
            return False
    if path.suffix == ".md":  # a README that only quotes the marker is somebody's own
        return start.decode("utf-8-sig", "replace").startswith(_MARKERS[path.name])
    return _MARKERS[path.name].encode() in start


def _replace(path: Path, content: bytes) -> None:
    draft = _draft(path)
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    # Always the same name, so that the next run clears what a killed one left.
    return path.with_name(f".{path.name}.mk-tourney-draft")
