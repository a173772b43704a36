"""The SQLite file behind a store: its format, and how it is made, checked and removed."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mk_tourney.harness.errors import TourneyError, UsageError
from mk_tourney.harness.play.readable import STORE_NAME

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"mkty")
_MAGIC = b"SQLite format 3\0"
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};

-- JSON values. 'identity': format, players, rules and seed. 'last_run': its terms and field.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    bots TEXT NOT NULL,        -- name:fingerprint of each, sorted by name, with spaces between
    revision INTEGER NOT NULL, -- of the engine's rules
    layers TEXT NOT NULL,      -- of the sandbox, that held in all its games
    time_limit REAL NOT NULL,  -- this and the next two: the loosest of any of its games
    memory_limit INTEGER NOT NULL,
    trusted INTEGER NOT NULL
);

CREATE TABLE games (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    seating TEXT NOT NULL,     -- a digit a seat: the bot's index at the table
    winner INTEGER,            -- a seat, or NULL at the turn limit
    turns INTEGER NOT NULL,
    details BLOB NOT NULL,     -- CPU time and final town of each bot: see GameRow
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;

CREATE TABLE moves (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    actions BLOB NOT NULL,     -- action texts, a line each, compressed with zlib
    PRIMARY KEY (table_id, number)
);

CREATE TABLE faults (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    move INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    bot TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    traceback TEXT NOT NULL,
    position TEXT NOT NULL,    -- JSON
    limits TEXT NOT NULL,      -- under which it was committed
    PRIMARY KEY (table_id, number, move)
);
"""


def create(file: Path, identity: Mapping[str, Any]) -> None:
    """Make a store under another name first, so that a kill never leaves half of one."""
    draft = file.with_name(f"{STORE_NAME}.new")
    _unlink(draft)
    _unlink(file)  # a journal without its database would be taken for the new one's
    draft.touch(mode=0o600)  # it holds the seed
    with explained(file), contextlib.closing(sqlite3.connect(draft)) as database:
        database.executescript(f"BEGIN; {_SCHEMA}")
        database.execute("INSERT INTO meta VALUES ('identity', ?)", [json.dumps(identity)])
        database.commit()
        database.execute("PRAGMA journal_mode = WAL")  # lets others read during a run
    draft.replace(file)


def open_to_read(file: Path) -> sqlite3.Connection:
    """Open a store after checking all of it. One that is refused is left as it was."""
    _check_header(file)
    # Only a connection that may write clears SQLite's side files away, but it would also fold a
    # journal that it finds into the file.
    if file.with_name(f"{file.name}-wal").exists():
        mode = "mode=ro"
    else:
        mode = (
            "mode=rw"
            if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
            else "immutable=1"
        )
    with explained(file):
        database = sqlite3.connect(f"{file.absolute().as_uri()}?{mode}", uri=True)
        try:
            database.execute("PRAGMA query_only = ON")
            database.execute("BEGIN")  # one snapshot, however a run goes on meanwhile
            _check_version(file, database.execute("PRAGMA user_version").fetchone()[0])
            if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise damaged(file, "its pages do not fit together")
        except BaseException:
            database.close()
            raise
    return database


def open_to_write(file: Path) -> sqlite3.Connection:
    with explained(file):
        database = sqlite3.connect(file)
        # With a write-ahead log this survives any kill; a power cut loses only the last games.
        database.execute("PRAGMA synchronous = NORMAL")
    return database


def remove(file: Path) -> None:
    if file.exists() and _is_foreign(_header(file)):
        raise _foreign(file)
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


def _header(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(100)


def _is_foreign(header: bytes) -> bool:
    is_sqlite = header.startswith(_MAGIC) and len(header) == 100
    return is_sqlite and int.from_bytes(header[68:72]) != _APPLICATION_ID


def _foreign(file: Path) -> UsageError:
    return UsageError(f"{file} is another program's database. Move it, or choose another folder.")


def _check_header(file: Path) -> None:
    header = _header(file)
    if not header.startswith(_MAGIC) or len(header) < 100:
        raise damaged(file, "it is not a SQLite database")
    if _is_foreign(header):
        raise _foreign(file)


def _check_version(file: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise UsageError(
            f"the store {file} has format version {version}, from a newer mk-tourney; this one "
            f"reads version {FORMAT_VERSION}. It was left untouched: upgrade mk-tourney."
        )
    if version < 1:
        raise damaged(file, "it has no format version")


def _unlink(file: Path) -> None:
    for suffix in "", "-wal", "-shm", "-journal":
        file.with_name(file.name + suffix).unlink(missing_ok=True)
