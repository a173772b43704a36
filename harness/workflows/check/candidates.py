"""Finds the bots to check and their opponents, and has workers examine them."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mk_tourney.harness.entries.clashes import without_clashes
from mk_tourney.harness.entries.files import files_of
from mk_tourney.harness.entries.names import house_names
from mk_tourney.harness.entries.sources import SUBMITTED, real_path
from mk_tourney.harness.executors.local import Pool
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.workflows.check.examination import Examination, Findings, examine
from mk_tourney.harness.workflows.check.trials import OPPONENTS
from mk_tourney.harness.workflows.discovery import Finder

_MOST_ENTRY_MB = 10


def candidates(finder: Finder, wanted: Sequence[str]) -> list[Entry]:
    """Return the bots asked for. One fails if it would knock a namesake out of a tournament."""
    entries = finder.find(wanted)
    field = finder.find([] if any(map(_is_submitted, entries)) else sorted(house_names()))
    everyone = list(dict.fromkeys([*entries, *field]))
    bots_in = Counter(entry.source for entry in everyone if not entry.fault)
    judged = [
        _as_entry(entry, bots_in[entry.source]) if _is_submitted(entry) else entry
        for entry in without_clashes(everyone)[: len(entries)]
    ]
    return list(dict.fromkeys(judged))


def _is_submitted(entry: Entry) -> bool:
    folder = real_path(SUBMITTED)
    return not entry.fault and real_path(Path(entry.source.original).parent) == folder


def _as_entry(bot: Entry, bots_in_source: int) -> Entry:
    """Hold a bot in bots/submitted/ to the rules of the official tournaments."""
    source = bot.source
    if bots_in_source > 1:
        problem = f"an entry is one bot, not {bots_in_source}: start the other classes with _"
    elif sum(file.stat().st_size for file in files_of(source).values()) > _MOST_ENTRY_MB * 10**6:
        problem = f"an entry's files may hold {_MOST_ENTRY_MB} MB at most"
    else:
        return bot
    return Entry.refused(source, problem)


def opponents(finder: Finder) -> dict[str, Entry]:
    # Renamed, so that a house bot can be checked against itself.
    return {name: dataclasses.replace(finder.one(name), name=f"house {name}") for name in OPPONENTS}


def examined(
    entries: Sequence[Entry],
    house: Mapping[str, Entry],
    seed: str,
    limits: Limits,
    workers: int,
) -> Iterator[Findings]:
    """Yield what is found of each entry, as soon as it is known."""
    yield from (Findings(entry) for entry in entries if entry.fault)
    waiting, busy = [entry for entry in reversed(entries) if not entry.fault], 0
    with contextlib.closing(Pool(workers, limits, examine)) as pool:
        while waiting or busy:
            while waiting and busy < workers:
                pool.submit(Examination(waiting.pop(), house, seed, limits.time))
                busy += 1
            yield from (found := pool.collect())
            busy -= len(found)
