"""What a knockout takes from the tournament that seeds it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mk_tourney.harness.analysis.history import short
from mk_tourney.harness.entries.files import real_path
from mk_tourney.harness.entries.names import folded
from mk_tourney.harness.publish.reading import Results
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import STORE_NAME
from mk_tourney.harness.records.text import listed
from mk_tourney.harness.sandbox.layers import LAYERS
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.settings.flags import make_settings
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.archive import is_revealed
from mk_tourney.harness.store.folder import read_store
from mk_tourney.harness.store.last_run import LastRun

DEFAULT_TOP = 8


def settings_for(flags: Mapping[str, object]) -> Settings:
    """A final has the bots, rules, limits and seed of its tournament, unless it is given others."""
    settings = make_settings(flags)
    if settings.format != "knockout":
        return settings
    if settings.from_ is None:
        raise UsageError("a knockout needs --from DIR: the finished tournament that seeds it.")
    tournament = Results(settings.from_).board().tournament
    inherited: dict[str, Any] = {
        "players": tournament.players,
        "rule": tournament.rules,
        "time_limit": tournament.time_limit,
        "memory_limit": tournament.memory_limit,
        "own_work": tournament.own_work,
        "require_sandbox": tournament.sandbox == list(LAYERS),
    }
    if (file := settings.from_ / STORE_NAME).is_file():
        with read_store(file, checks_pages=False) as store:
            if run := LastRun.load(store):
                inherited |= {"bots": run.private.arguments, "load_limit": run.settings.load_limit}
                inherited |= {"names": Path(names)} if (names := run.private.names_file) else {}
                inherited |= {} if is_revealed(store) else {"seed": run.settings.seed}
    return make_settings(flags, inherited)


def qualified(settings: Settings, entries: Sequence[Entry], progress: Progress) -> list[Entry]:
    """Return the best bots of the earlier tournament, the first seed first."""
    assert settings.from_ is not None
    if real_path(settings.from_) == real_path(settings.out):
        raise UsageError("a knockout needs a folder of its own. Choose another --out.")
    results = Results(settings.from_)
    board, top = results.board(), settings.top or DEFAULT_TOP
    if board.missing_games:
        raise UsageError(
            f"the tournament in {settings.from_} is unfinished. Run it to its end first."
        )
    if top < settings.players:
        raise UsageError(f"--top {top} cannot fill a table of {settings.players}. Raise it.")
    bots = {entry.name: entry for entry in entries if not entry.fault}
    left_out = {folded(name) for name in settings.withdraw}
    names = [row.name for row in board.ranked if folded(row.name) not in left_out][:top]
    if lacking := [name for name in names if name not in bots]:
        raise UsageError(
            f"{listed(lacking)} qualified, but did not load. Give the bots and the --names that "
            "the tournament had, or let the next one in with --withdraw NAME."
        )
    for name in names:
        history = results.details.history.get(name)
        if history and history.versions[-1].fingerprint != short(bots[name].fingerprint):
            progress.warn(f"{name} has changed since it qualified, and plays as it is now.")
    return [bots[name] for name in names]
