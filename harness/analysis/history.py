"""Each bot's earlier versions, as they were last published, and its last rank."""

import datetime
from collections import Counter
from dataclasses import dataclass, field, replace

import msgspec

from mk_tourney.harness.analysis.leaderboard import Leaderboard, Row, Status
from mk_tourney.harness.store.file import damaged
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.last_run import LastRun

HISTORY = "history"  # in the store's meta


@dataclass(frozen=True)
class Version:
    """The fields are published."""

    name: str
    fingerprint: str  # its start; none, if it failed to load
    status: Status
    rank: int | None
    mu: float | None
    sigma: float | None
    games: int
    wins: int
    is_past: bool = False
    date: str | None = None  # of a past one's last publication, where that is known


@dataclass(frozen=True)
class History:
    versions: list[Version]  # oldest first
    previous_rank: int | None = None


@dataclass(frozen=True)
class _Publications:
    """All is by owner: a student stays herself when she renames her bot, or breaks it."""

    date: str | None = None
    latest: dict[str, Version] = field(default_factory=dict)
    previous_ranks: dict[str, int | None] = field(default_factory=dict)
    past: dict[str, list[Version]] = field(default_factory=dict)


def short(fingerprint: str) -> str:
    return "+".join(part[:12] for part in fingerprint.split("+"))


def histories(run: LastRun, board: Leaderboard, store: Store) -> dict[str, History]:
    """Return them by each bot's last name, with those that have left the board."""
    known = _with_board(run, board, store, None)
    found = {
        past[-1].name: History(past)
        for owner, past in known.past.items()
        if owner not in known.latest
    }
    for owner, version in known.latest.items():
        found[version.name] = History(
            [*known.past.get(owner, ()), version], known.previous_ranks.get(owner)
        )
    return found


def record_publication(
    run: LastRun, board: Leaderboard, store: Store, is_today: bool = True
) -> None:
    if board.games and not board.missing_games:
        date = datetime.date.today().isoformat() if is_today else None
        store.set_meta(HISTORY, msgspec.to_builtins(_with_board(run, board, store, date)))


def _with_board(run: LastRun, board: Leaderboard, store: Store, date: str | None) -> _Publications:
    """A board that says nothing new is no new publication."""
    try:
        before = msgspec.convert(store.meta(HISTORY) or {}, _Publications)
    except ValueError:
        raise damaged(store.file, "its history is unreadable") from None
    owners = {row.name: run.entrant(row.name).owner for row in board.entries}
    times = Counter(owners.values())
    now = {
        owner if (owner := owners[row.name]) and times[owner] == 1 else row.name: _version(row, run)
        for row in board.entries
    }
    if now == before.latest:
        return replace(before, date=date)
    past = dict(before.past)
    for owner, version in before.latest.items():
        past[owner] = [*past.get(owner, ()), replace(version, is_past=True, date=before.date)]
    for owner, version in now.items():
        if owner in past and past[owner][-1].fingerprint == version.fingerprint:
            past[owner] = past[owner][:-1]
    ranks = {owner: version.rank for owner, version in before.latest.items()}
    return _Publications(date, now, ranks, {owner: own for owner, own in past.items() if own})


def _version(row: Row, run: LastRun) -> Version:
    fingerprint = short(run.fingerprints.get(row.name, ""))
    return Version(
        row.name, fingerprint, row.status, row.rank, row.mu, row.sigma, row.games, row.wins
    )
