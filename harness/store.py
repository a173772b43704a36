"""The store: every game of a tournament, and the one source of all that is published."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from mk_tourney.engine.rules import RULES_REVISION
from mk_tourney.harness import store_file
from mk_tourney.harness.play.work import BatchResult, Limits
from mk_tourney.harness.report import Fault, KeptGame

_CHUNK = 10_000


class Strike(NamedTuple):
    """As much of a fault as a bot's status depends on."""

    number: int
    bot: str
    kind: str


class Confinement(NamedTuple):
    """What held in every one of some games."""

    layers: frozenset[str]
    time_limit: float
    memory_limit: int
    trusted: bool  # in any of them

    @staticmethod
    def of(layers: Iterable[str], limits: Limits) -> "Confinement":
        return Confinement(frozenset(layers), limits.time, limits.memory, limits.trusted)

    def loosened(self, other: "Confinement") -> "Confinement":
        return Confinement(
            self.layers & other.layers,
            max(self.time_limit, other.time_limit),
            max(self.memory_limit, other.memory_limit),
            self.trusted or other.trusted,
        )


class Store:
    """A table is known by its label: see `schedule.Fixture`.

    Methods raise sqlite3.Error; wrap their use in `store_file.explained`.
    """

    def __init__(self, file: Path, database: sqlite3.Connection) -> None:
        self.file = file
        self._database = database
        self._index()

    def close(self) -> None:
        self._database.close()

    def meta(self, key: str) -> Any:
        row = self._database.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        try:
            return json.loads(row[0]) if row else None
        except (ValueError, TypeError):
            raise store_file.damaged(self.file, f"its {key} is unreadable") from None

    def set_meta(self, key: str, value: Any) -> None:
        with self._database:
            self._database.execute("REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    def is_empty(self) -> bool:
        return self._database.execute("SELECT 1 FROM games LIMIT 1").fetchone() is None

    def count(self, label: str, numbers: range) -> int:
        rows = self._select("count(*)", label, numbers)
        return sum(count for (count,) in rows)

    def missing(self, label: str, numbers: range) -> Sequence[int]:
        stored = {number for (number,) in self._select("number", label, numbers)}
        return [number for number in numbers if number not in stored] if stored else numbers

    def wins(self, label: str, numbers: range) -> dict[int, int]:
        """Return the games won, by the bots' indices at the table."""
        winner = "substr(seating, winner + 1, 1)"
        rows = self._select(f"{winner}, count(*)", label, numbers, f"GROUP BY {winner}")
        return {int(bot): count for bot, count in rows if bot is not None}

    def rows(self, label: str, numbers: range) -> Iterator[list[tuple[str, int, int, bytes]]]:
        """Yield (seating, winner, turns, details) in chunks."""
        if label in self._ids:
            cursor = self._cursor("seating, winner, turns, details", label, numbers, "")
            while chunk := cursor.fetchmany(_CHUNK):
                yield chunk

    def strikes(self, label: str) -> list[Strike]:
        return self._strikes.get(label, [])

    def confinement(self, labels: Iterable[str]) -> Confinement | None:
        """Return what held at all these tables, or None if they have no games."""
        held = {self._confinements[label] for label in labels if label in self._confinements}
        return reduce(Confinement.loosened, held) if held else None

    def kept_game(self, label: str, names: Sequence[str], number: int) -> KeptGame | None:
        where = [self._ids.get(label), number]
        row = self._database.execute(
            "SELECT seating, winner, turns, actions FROM games JOIN moves USING (table_id, number)"
            " WHERE table_id = ? AND number = ?",
            where,
        ).fetchone()
        if row is None:
            return None
        faults = self._database.execute(
            "SELECT seat, kind, message, traceback, move, position FROM faults"
            " WHERE table_id = ? AND number = ? ORDER BY move",
            where,
        ).fetchall()
        seating, winner, turns, actions = row
        try:
            return KeptGame(
                seating=tuple(names[int(bot)] for bot in seating),
                number=number,
                winner=winner,
                turns=turns,
                moves=tuple(zlib.decompress(actions).decode().splitlines()),
                faults=tuple(
                    Fault(seat, kind, message, traceback, move, json.loads(position))
                    for seat, kind, message, traceback, move, position in faults
                ),
            )
        except (ValueError, IndexError, zlib.error):
            raise store_file.damaged(self.file, "a game's moves are unreadable") from None

    def add(
        self,
        played: Iterable[tuple[str, Sequence[str], BatchResult]],
        layers: Iterable[str],
        limits: Limits,
    ) -> None:
        """Store (label, names, result) triples, all or none."""
        confinement = Confinement.of(layers, limits)
        with self._database:
            for label, names, result in played:
                table = self._table(label, confinement)
                self._database.executemany(
                    f"INSERT INTO games VALUES ({table:d}, ?, ?, ?, ?, ?)", result.rows
                )
                for number, moves in result.moves.items():
                    actions = zlib.compress("\n".join(moves).encode())
                    self._database.execute(
                        "INSERT INTO moves VALUES (?, ?, ?)", [table, number, actions]
                    )
                for number, bot, fault in faults_in(names, result):
                    described = [
                        fault.kind,
                        fault.message,
                        fault.traceback,
                        json.dumps(fault.position),
                    ]
                    self._database.execute(
                        "INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        [table, number, fault.move, fault.seat, bot, *described, _spelt(limits)],
                    )
                    self._strikes[label].append(Strike(number, bot, fault.kind))

    def forget_forfeits(self, unless_under: Limits | None) -> int:
        """Drop the games with a fault, but not those played under some limits. Return how many."""
        limits = _spelt(unless_under) if unless_under else None
        return self._forget("SELECT table_id, number FROM faults WHERE limits IS NOT ?", limits)

    def forget_games_without(self, layers: Iterable[str]) -> int:
        """Drop the games of tables at which not just these layers held. Return how many."""
        games = "SELECT id, number FROM tables JOIN games ON id = table_id WHERE layers != ?"
        return self._forget(games, " ".join(sorted(layers)))

    def _forget(self, games: str, value: str | None) -> int:
        with self._database:
            doomed = set(self._database.execute(games, [value]).fetchall())
            for table in "games", "moves", "faults":
                self._database.executemany(
                    f"DELETE FROM {table} WHERE table_id = ? AND number = ?", doomed
                )
            if doomed:
                self._database.execute(
                    "DELETE FROM tables WHERE NOT EXISTS (SELECT 1 FROM games WHERE table_id = id)"
                )
                self._index()
        return len(doomed)

    def _index(self) -> None:
        tables = self._database.execute(
            "SELECT id, bots, layers, time_limit, memory_limit, trusted FROM tables"
            " WHERE revision = ?",
            [RULES_REVISION],
        ).fetchall()
        shared = {
            held: Confinement(frozenset(held[0].split()), held[1], held[2], bool(held[3]))
            for held in {row[2:] for row in tables}
        }
        self._ids: dict[str, int] = {row[1]: row[0] for row in tables}
        self._confinements: dict[str, Confinement] = {row[1]: shared[row[2:]] for row in tables}
        self._strikes: defaultdict[str, list[Strike]] = defaultdict(list)
        for label, *strike in self._database.execute(
            "SELECT bots, number, bot, kind FROM faults JOIN tables ON id = table_id"
            " WHERE revision = ? ORDER BY table_id, number, move",
            [RULES_REVISION],
        ).fetchall():
            self._strikes[label].append(Strike(*strike))

    def _table(self, label: str, confinement: Confinement) -> int:
        before = self._confinements.get(label)
        held = confinement.loosened(before) if before else confinement
        if held != before:
            layers, *limits = held
            row = [self._ids.get(label), label, RULES_REVISION, " ".join(sorted(layers)), *limits]
            cursor = self._database.execute("REPLACE INTO tables VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            assert cursor.lastrowid is not None
            self._ids[label], self._confinements[label] = cursor.lastrowid, held
        return self._ids[label]

    def _select(self, columns: str, label: str, numbers: range, rest: str = "") -> list[Any]:
        return self._cursor(columns, label, numbers, rest).fetchall() if label in self._ids else []

    def _cursor(self, columns: str, label: str, numbers: range, rest: str) -> sqlite3.Cursor:
        return self._database.execute(
            f"SELECT {columns} FROM games WHERE table_id = ? AND number >= ? AND number < ? {rest}",
            [self._ids[label], numbers.start, numbers.stop],
        )


def faults_in(names: Sequence[str], result: BatchResult) -> Iterator[tuple[int, str, Fault]]:
    """Yield (game number, bot, fault) for a batch at the table of these bots."""
    if result.faults:
        for number, seating, *_ in result.rows:
            for fault in result.faults.get(number, ()):
                yield number, names[int(seating[fault.seat])], fault


def _spelt(limits: Limits) -> str:
    return f"{limits.time:g} s, {limits.memory} MiB{', trusted' if limits.trusted else ''}"
