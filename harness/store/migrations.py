"""The store's format, as the steps that build it. Add steps; never edit one that is released."""

import sqlite3
from collections.abc import Sequence

_VERSION_1 = """
-- JSON values. 'identity': format, players, rules and seed. 'last_run': see LastRun.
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

_VERSION_2 = """
CREATE TABLE luck (
    table_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    evaluator TEXT NOT NULL,   -- the id of the one that priced the game
    by_seat BLOB NOT NULL,     -- a little-endian 4-byte float a seat
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
"""

# A store's format version is the number of these that it has had.
MIGRATIONS = (_VERSION_1, _VERSION_2)


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Take the steps that a store lacks, all or none."""
    if steps := migrations[version_of(database) :]:
        script = f"BEGIN; {'; '.join(steps)}; PRAGMA user_version = {len(migrations)}; COMMIT"
        with database:  # rolls back on an error
            database.executescript(script)
