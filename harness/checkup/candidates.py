"""Finds the bots to check and their opponents, and has workers examine them."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeGuard

from mk_tourney.harness.checkup.examination import Examination, Findings, examine
from mk_tourney.harness.checkup.trials import OPPONENTS
from mk_tourney.harness.discovery import Finder
from mk_tourney.harness.entries import LoadFailure, without_clashes
from mk_tourney.harness.names import house_names
from mk_tourney.harness.play.pool import Pool
from mk_tourney.harness.play.work import BotSpec, Limits
from mk_tourney.harness.sources import SUBMITTED, files_of, real_path

_MOST_ENTRY_MB = 10


def candidates(finder: Finder, wanted: Sequence[str]) -> list[BotSpec | LoadFailure]:
    """Return the bots asked for. One fails if it would knock a namesake out of a tournament."""
    entries = finder.find(wanted)
    field = finder.find([] if any(map(_is_submitted, entries)) else sorted(house_names()))
    everyone = list(dict.fromkeys([*entries, *field]))
    bots_in = Counter(entry.source for entry in everyone if isinstance(entry, BotSpec))
    judged = [
        _as_entry(entry, bots_in[entry.source]) if _is_submitted(entry) else entry
        for entry in without_clashes(everyone)[: len(entries)]
    ]
    return list(dict.fromkeys(judged))


def _is_submitted(entry: BotSpec | LoadFailure) -> TypeGuard[BotSpec]:
    folder = real_path(SUBMITTED)
    return isinstance(entry, BotSpec) and real_path(Path(entry.source.path).parent) == folder


def _as_entry(bot: BotSpec, bots_in_source: int) -> BotSpec | LoadFailure:
    """Hold a bot in bots/submitted/ to the rules of the official tournaments."""
    source = bot.source
    if bots_in_source > 1:
        problem = f"an entry is one bot, not {bots_in_source}: start the other classes with _"
    elif sum(file.stat().st_size for file in files_of(source).values()) > _MOST_ENTRY_MB * 10**6:
        problem = f"an entry's files may hold {_MOST_ENTRY_MB} MB at most"
    else:
        return bot
    return LoadFailure(source.stem, source.origin, problem)


def opponents(finder: Finder) -> dict[str, BotSpec]:
    # Renamed, so that a house bot can be checked against itself.
    return {name: dataclasses.replace(finder.one(name), name=f"house {name}") for name in OPPONENTS}


def examined(
    entries: Sequence[BotSpec | LoadFailure],
    house: Mapping[str, BotSpec],
    seed: str,
    limits: Limits,
    workers: int,
) -> Iterator[Findings | LoadFailure]:
    """Yield what is found of each entry, in their order, as soon as it is known."""
    waiting = [entry for entry in reversed(entries) if isinstance(entry, BotSpec)]
    found: dict[BotSpec, Findings] = {}
    busy = 0
    with contextlib.closing(Pool(workers, limits, examine)) as pool:
        for entry in entries:
            while isinstance(entry, BotSpec) and entry not in found:
                while waiting and busy < workers:
                    pool.submit(Examination(waiting.pop(), house, seed, limits.time))
                    busy += 1
                for findings in pool.collect():
                    found[findings.bot] = findings
                    busy -= 1
            yield found[entry] if isinstance(entry, BotSpec) else entry
