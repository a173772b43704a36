"""A tournament's public files: whose they are, and replacing them safely."""

import os
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

from mk_tourney.harness.analysis.report import Report
from mk_tourney.harness.publish.outputs import BOARD_FILE, OUTPUTS, public_files
from mk_tourney.harness.records.errors import UsageError

_START = 1024


def check_folder(folder: Path, names: Collection[str] = OUTPUTS) -> None:
    """Raise UsageError if publishing would replace an index, or a stranger's file."""
    for place in (folder, *folder.parents):
        if os.path.lexists(place) and not place.is_dir():
            raise UsageError(f"{place} is not a folder. Choose another place for the results.")
    for name in names:
        if os.path.lexists(folder / name) and not is_ours(folder / name):
            raise UsageError(
                f"{folder / name} was not written by mk-tourney, which will not replace it. "
                "Move it, or choose another folder."
            )
    is_new_here = BOARD_FILE in names and not (folder / BOARD_FILE).exists()
    if is_new_here and (folder / "index.html").exists() and any(folder.glob(f"*/{BOARD_FILE}")):
        raise UsageError(
            f"{folder} holds the index of several tournaments, which one tournament's page would "
            f"replace. Choose a subfolder, and then run `mk-tourney leaderboard {folder} --index`."
        )


def write_folder(report: Report, folder: Path) -> None:
    """Publish a report. A reader sees each file whole, old or new."""
    write_files(public_files(report), folder)


def remove_published(folder: Path) -> None:
    """Remove the public files that mk-tourney wrote, and nothing else."""
    for name in OUTPUTS:
        _draft(folder / name).unlink(missing_ok=True)
        if is_ours(folder / name):
            (folder / name).unlink()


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
        return start.decode("utf-8-sig", "replace").startswith(OUTPUTS[path.name].marker)
    return OUTPUTS[path.name].marker.encode() in start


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
