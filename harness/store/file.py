"""The SQLite file behind a store: how it is made, checked, opened and removed."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mk_tourney.harness.records.errors import TourneyError, UsageError
from mk_tourney.harness.records.games import STORE_NAME
from mk_tourney.harness.store.migrations import MIGRATIONS, migrate, version_of

_APPLICATION_ID = int.from_bytes(b"mkty")
_MAGIC = b"SQLite format 3\0"


def create(file: Path, identity: Mapping[str, Any]) -> None:
    """Make a store under another name first, so that a kill never leaves half of one."""
    draft = file.with_name(f"{STORE_NAME}.new")
    _unlink(draft)
    _unlink(file)  # a journal without its database would be taken for the new one's
    draft.touch(mode=0o600)  # it holds the seed
    with explained(file), contextlib.closing(sqlite3.connect(draft)) as database:
        database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        migrate(database)
        database.execute(
            "INSERT INTO meta (key, value) VALUES ('identity', ?)", [json.dumps(identity)]
        )
        database.commit()
        database.execute("PRAGMA journal_mode = WAL")  # lets others read during a run
    draft.replace(file)


def open_to_read(file: Path, checks_pages: bool = True) -> sqlite3.Connection:
    """Open a store after checking it. The file is left as it was, even an old one."""
    if not _is_store(file):
        raise damaged(file, "it is not a SQLite database")
    # Only a connection that may write clears SQLite's side files away, but it would also fold a
    # journal that it finds into the file.
    mode = (
        "mode=rw" if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK) else "immutable=1"
    )
    if file.with_name(f"{file.name}-wal").exists():
        mode = "mode=ro"
    with explained(file):
        database = sqlite3.connect(f"{file.absolute().as_uri()}?{mode}", uri=True)
        try:
            database.execute("PRAGMA query_only = ON")
            database.execute("BEGIN")  # one snapshot, however a run goes on meanwhile
            _check_version(file, version_of(database))
            if checks_pages and database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(file, "its pages do not fit together")
            if version_of(database) < len(MIGRATIONS):
                with contextlib.closing(database) as old:
                    old.backup(database := sqlite3.connect(""))  # a temporary file
                migrate(database)
        except BaseException:
            database.close()
            raise
    return database


def open_to_write(file: Path) -> sqlite3.Connection:
    with explained(file):
        database = sqlite3.connect(file)
        # With a write-ahead log this survives any kill; a power cut loses only the last games.
        database.execute("PRAGMA synchronous = NORMAL")
        migrate(database)
    return database


def remove(file: Path) -> None:
    if file.exists():
        _is_store(file)
    _unlink(file)


@contextlib.contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise TourneyError(f"cannot write {file}: {error}. Is the disk full?") from None
        if name.startswith(("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
            raise TourneyError(f"cannot use {file}: {error}.") from None
        raise damaged(file, str(error)) from None


def damaged(file: Path, how: str) -> UsageError:
    return UsageError(
        f"the store {file} is damaged ({how}) and was left untouched. "
        "Restore a copy, choose another folder, or start over with `mk-tourney run --fresh`."
    )


def _is_store(file: Path) -> bool:
    """Say whether a file starts as a store does. Another program's database is refused."""
    with file.open("rb") as stream:
        header = stream.read(100)
    is_sqlite = header.startswith(_MAGIC) and len(header) == 100
    if is_sqlite and int.from_bytes(header[68:72]) != _APPLICATION_ID:
        raise UsageError(
            f"{file} is another program's database. Move it, or choose another folder."
        )
    return is_sqlite


def _check_version(file: Path, version: int) -> None:
    if version > len(MIGRATIONS):
        raise UsageError(
            f"the store {file} has format version {version}, from a newer mk-tourney; this one "
            f"reads version {len(MIGRATIONS)}. It was left untouched: upgrade mk-tourney."
        )
    if version < 1:
        raise damaged(file, "it has no format version")


def _unlink(file: Path) -> None:
    for suffix in "", "-wal", "-shm", "-journal":
        file.with_name(file.name + suffix).unlink(missing_ok=True)
