"""Takes a tournament's folder for one run: checks it, locks it, and opens its store."""

import contextlib
import fcntl
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mk_tourney.harness import roster, store_file
from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.logs import BotLogs
from mk_tourney.harness.play.readable import STORE_NAME, installed_folders
from mk_tourney.harness.play.work import BotSpec
from mk_tourney.harness.publish.folder import check_folder, remove_published
from mk_tourney.harness.settings import Settings, new_seed
from mk_tourney.harness.sources import real_path
from mk_tourney.harness.store import Store

_IGNORED = (f"{STORE_NAME}*", "logs/")


@contextlib.contextmanager
def open_store(settings: Settings, bots: Iterable[BotSpec]) -> Iterator[Store]:
    """Yield the folder's store, made if need be. A folder that is refused is left as it was."""
    folder, file = settings.out, settings.out / STORE_NAME
    _require_out_of_reach(folder, bots)
    with _locked(folder):
        check_folder(folder)
        if settings.fresh:
            store_file.remove(file)
            remove_published(folder)
            BotLogs(folder).remove()
        if file.exists():
            _require_same_tournament(settings, file)
        _keep_secrets_out_of_git(folder)
        if not file.exists():
            seed = new_seed() if settings.seed is None else settings.seed
            store_file.create(file, roster.identity(settings.terms, seed))
        with (
            store_file.explained(file),
            contextlib.closing(store_file.open_to_write(file)) as database,
        ):
            yield Store(file, database)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        why = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise UsageError(f"cannot use {folder} as a folder: {why}. Choose another --out.") from None
    try:
        if not os.access(folder, os.W_OK):
            raise UsageError(f"the folder {folder} is read-only. Choose another --out.")
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)  # it ends with the process
        except BlockingIOError:
            raise UsageError(
                f"the folder {folder} is busy: another run is using it. Wait, or choose another "
                f"--out. `mk-tourney leaderboard {folder}` shows how far it has come."
            ) from None
        yield
    finally:
        os.close(descriptor)


def _require_out_of_reach(folder: Path, bots: Iterable[BotSpec]) -> None:
    own_folders = {real_path(bot.source.path) for bot in bots if bot.source.path}
    for readable in [*installed_folders(), *own_folders]:
        if real_path(folder).is_relative_to(readable):
            raise UsageError(
                f"{folder} lies in {readable}, where a bot could read the seed. "
                "Choose another --out."
            )


def _require_same_tournament(settings: Settings, file: Path) -> None:
    with store_file.explained(file), contextlib.closing(store_file.open_to_read(file)) as database:
        stored = roster.identity_of(Store(file, database))
    wanted = roster.identity(settings.terms, settings.seed or stored["seed"])
    differences = [
        "another seed" if key == "seed" else f"{key} {_told(stored[key])}, not {_told(wanted[key])}"
        for key in wanted
        if stored[key] != wanted[key]
    ]
    if differences:
        config = settings.out / "tournament.toml"
        hint = f" It may be the one of --config {config}." if config.exists() else ""
        raise UsageError(
            f"{settings.out} holds a tournament with {'; '.join(differences)}.{hint} "
            "Choose another --out, or start it over with --fresh."
        )


def _told(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key}={_told(item)}' for key, item in value.items()) or 'default'})"
    return "+".join(value) if isinstance(value, list) else str(value).lower()


def _keep_secrets_out_of_git(folder: Path) -> None:
    file = folder / ".gitignore"
    present = file.read_bytes() if file.exists() else b""
    if lacking := [line for line in _IGNORED if line.encode() not in present.split()]:
        with file.open("a") as stream:
            stream.write("\n" if present and not present.endswith(b"\n") else "")
            stream.write("".join(f"{line}\n" for line in lacking))
