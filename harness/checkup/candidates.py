"""Finds the bots to check and their opponents, and has workers examine them."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mk_tourney.harness.checkup.examination import Examination, Findings, examine
from mk_tourney.harness.checkup.trials import OPPONENTS
from mk_tourney.harness.discovery import Finder, LoadFailure, without_clashes
from mk_tourney.harness.names import house_names
from mk_tourney.harness.play.pool import Pool
from mk_tourney.harness.play.work import BotSpec, Limits
from mk_tourney.harness.sources import SUBMITTED


def candidates(finder: Finder, wanted: Sequence[str]) -> list[BotSpec | LoadFailure]:
    """Return the bots asked for. One fails if it would knock a namesake out of a tournament."""
    entries = finder.find(wanted)
    paths = [Path(entry.source.path) for entry in entries if isinstance(entry, BotSpec)]
    is_submission = any(path.parent.resolve() == SUBMITTED.resolve() for path in paths)
    field = finder.find([] if is_submission else sorted(house_names()))
    return without_clashes(list(dict.fromkeys([*entries, *field])))[: len(entries)]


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
