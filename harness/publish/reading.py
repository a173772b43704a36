"""Read a tournament from its store or, in a cloned folder, from its public files."""

import contextlib
import gzip
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from mk_tourney.engine import Rules, State
from mk_tourney.harness.analysis.game_list import named
from mk_tourney.harness.analysis.history import History
from mk_tourney.harness.analysis.leaderboard import Leaderboard, every_option
from mk_tourney.harness.analysis.report import Details, Report
from mk_tourney.harness.analysis.shown_games import stored_game
from mk_tourney.harness.publish.folder import check_folder
from mk_tourney.harness.publish.json_files import NewerFormat, from_json
from mk_tourney.harness.publish.outputs import BOARD_FILE, DETAILS_FILE, OUTPUTS, public_files
from mk_tourney.harness.publish.scrub import scrubbed, scrubbed_game
from mk_tourney.harness.records.errors import TourneyError, UsageError, explain
from mk_tourney.harness.records.games import STORE_NAME, Game
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.store.folder import read_store
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.last_run import LastRun

_LARGEST_FILE = 128 * 2**20
_RESTORE = "Restore it from git, or run the tournament again."
_Document = TypeVar("_Document")


class Results:
    """The results in a tournament's folder.
    A store is preferred, as it is never out of date. If it cannot be read, the public files serve.
    """

    def __init__(self, folder: Path) -> None:
        require_folder(folder)
        self._folder = folder

    @cached_property
    def _report(self) -> Report | None:
        if not (self._folder / STORE_NAME).is_file():
            return None
        from mk_tourney.harness.analysis.reporting import read_report  # brings in numpy

        try:
            return read_report(self._folder)
        except (TourneyError, OSError) as error:
            if not (self._folder / BOARD_FILE).exists():
                raise
            why = explain(error) if isinstance(error, OSError) else error
            Progress().warn(f"showing what was last published, because of the store: {why}")
            return None

    @property
    def exists(self) -> bool:
        return self._report is not None or (self._folder / BOARD_FILE).exists()

    def board(self, *, keep_paths: bool = False) -> Leaderboard:
        if self._report is not None:
            return scrubbed(self._report, keep_paths=keep_paths).board
        if not self.exists:
            raise UsageError(_nothing_in(self._folder))
        return read_board(self._folder)

    @cached_property
    def details(self) -> Details:
        if self._report is not None:
            return scrubbed(self._report).details
        self.board()  # which says so if there is no tournament
        return read_details(self._folder)

    def game(self, text: str) -> tuple[Game, Rules]:
        """Return the game with this number or id. From a store, that takes no report."""
        if (self._folder / STORE_NAME).is_file():
            try:
                with read_store(self._folder / STORE_NAME, checks_pages=False) as store:
                    if stored := stored_game(store, text):
                        return scrubbed_game(stored), store.rules
            except (TourneyError, OSError):
                if self._report is not None:  # so the trouble lies with this one game
                    raise
        for game in self.details.games:
            if text and text in (game.name, game.id):
                return game, Rules.from_dict(self.board().tournament.rules)
        raise UsageError(
            f"there is no game {text} in {self._folder}. Give a number or an id: "
            f"`mk-tourney {'games' if self._report else 'replay'} {self._folder}` lists games."
        )

    def history(self, name: str) -> History:
        """Only a store knows the bots that have left the board."""
        known = (self._report.details if self._report else self.details).history
        if not known:
            raise UsageError(
                f"{self._folder} has no history: version 0.1 published it. Run it again."
            )
        by_any_name = {
            v.name: history for history in known.values() for v in history.versions
        } | known
        return by_any_name[named(name, by_any_name)]

    def public_files(self) -> dict[str, bytes]:
        """A file that the folder lacks, perhaps because it is older, is made from the others."""
        if self._report is not None:
            return public_files(self._report)
        check_folder(self._folder)
        present = [name for name in OUTPUTS if (self._folder / name).exists()]
        made = public_files(Report(self.board(), self.details), OUTPUTS.keys() - present)
        return made | {name: (self._folder / name).read_bytes() for name in present}


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise UsageError(f"{folder} {problem}. Give the folder that `mk-tourney run` wrote to.")


def tournaments_in(parent: Path) -> list[Path]:
    """Return the subfolders with a published leaderboard. `local` is for private runs."""
    return sorted(
        folder
        for folder in parent.iterdir()
        if folder.name != "local" and not folder.name.startswith((".", STORE_NAME))
        if (folder / BOARD_FILE).exists()
    )


def read_board(folder: Path) -> Leaderboard:
    board = _read(Leaderboard, folder / BOARD_FILE)
    try:
        known = board.tournament.rules.keys() & vars(Rules())
        rules = Rules.from_dict({option: board.tournament.rules[option] for option in known})
        State(board.tournament.players, rules)
    except (ValueError, OverflowError) as error:
        raise _damaged(folder / BOARD_FILE, f"{error} (or it is from a newer mk-tourney)") from None
    # An option that is younger than the file had its default.
    return replace(board, tournament=replace(board.tournament, rules=every_option(rules)))


def read_details(folder: Path) -> Details:
    seats = range(read_board(folder).tournament.players)
    details = _read(Details, folder / DETAILS_FILE)
    for game in details.games:
        seated = {game.winner or 0, *(forfeit.seat for forfeit in game.faults)}
        if len(game.seating) != len(seats) or not seated.issubset(seats):
            raise _damaged(folder / DETAILS_FILE, "a game has the wrong seats")
    if not all(history.versions for history in details.history.values()):
        raise _damaged(folder / DETAILS_FILE, "a bot has no version")
    # An older release numbered its games by their places.
    games = [replace(g, replay=g.replay or at) for at, g in enumerate(details.games, start=1)]
    return replace(details, games=games)


def _read(kind: type[_Document], path: Path) -> _Document:
    if not path.is_file():
        raise UsageError(f"{path} is missing. {_RESTORE}")
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise ValueError(f"it holds over {_LARGEST_FILE // 2**20} MiB")
        return from_json(kind, data)
    except NewerFormat as error:
        raise UsageError(f"{path} is from a newer mk-tourney: {error}. Upgrade it.") from None
    except (ValueError, RecursionError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise _damaged(path, error) from None


def _damaged(path: Path, why: object) -> UsageError:
    return UsageError(f"{path} is damaged: {why}. {_RESTORE}")


def _nothing_in(folder: Path) -> str:
    if inside := tournaments_in(folder):
        names = ", ".join(str(tournament) for tournament in inside[:5])
        return f"{folder} is not one tournament but a folder of them. Choose one, such as: {names}"
    return f"{folder} holds no tournament. Play one there with `mk-tourney run --out {folder}`."


@contextlib.contextmanager
def last_run_in(folder: Path) -> Iterator[tuple[LastRun, Store]]:
    """Open the store, for what the public files do not hold."""
    require_folder(folder)
    if (folder / STORE_NAME).is_file():
        with read_store(folder / STORE_NAME, checks_pages=False) as store:
            if run := LastRun.load(store):
                yield run, store
                return
    if (folder / BOARD_FILE).exists():
        raise UsageError(
            f"{folder} has only the public files, and this needs the organiser's {STORE_NAME}. "
            f"`mk-tourney replay {folder}` lists the games that were published."
        )
    raise UsageError(_nothing_in(folder))
