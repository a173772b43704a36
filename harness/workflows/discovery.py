"""Finds the field: which bots load, under which names, and which fail and why.

Each source is imported in a host of its own, never in this process.
"""

import contextlib
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness.entries import sources
from mk_tourney.harness.entries.arguments import is_path, no_bots_in, sources_of
from mk_tourney.harness.entries.files import UnreadableSource, fingerprint, private_copy
from mk_tourney.harness.entries.names import folded, house_names
from mk_tourney.harness.entries.skipped import skipped_in
from mk_tourney.harness.entries.sources import real_path
from mk_tourney.harness.hosts.description import entries_in
from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.records.entry import Entry, Source
from mk_tourney.harness.records.errors import TourneyError, UsageError
from mk_tourney.harness.records.limits import MAX_BOTS, Limits
from mk_tourney.harness.records.text import listed

_LOADING_AT_ONCE = 8  # more than the cores, so that imports that hang wait side by side


class Finder(contextlib.AbstractContextManager["Finder"]):
    """Loads each source at most once. The bots' private copies last until its `with` block ends."""

    def __init__(self, limits: Limits) -> None:
        self._launcher = Launcher(limits)
        self._confined: Launcher | None = None
        self._loaded: dict[tuple[Path, str], list[Entry]] = {}
        self.logs: dict[str, bytes] = {}  # what those that failed to load printed
        self.skipped: list[str] = []  # what looked like a bot, and why it is none

    def __exit__(self, *error: object) -> None:
        for launcher in filter(None, [self._launcher, self._confined]):
            launcher.close()

    @property
    def layers(self) -> tuple[str, ...]:
        return self._launcher.layers

    def find(self, wanted: Sequence[str]) -> list[Entry]:
        """Return what the arguments name, each once, without looking for clashes."""
        if not wanted:
            self.skipped += skipped_in(sources.SUBMITTED)
            return _within_limit(self._load(sources.default_sources()))
        if len(wanted) > MAX_BOTS:
            raise _too_many(len(wanted))
        at_paths = {argument: sources_of(argument) for argument in wanted if is_path(argument)}
        self.skipped += [miss for path in at_paths for miss in skipped_in(Path(path))]
        self._load([source for offered in at_paths.values() for source in offered])
        entries = []
        for argument in wanted:
            found = (
                self._load(at_paths[argument]) if argument in at_paths else self._named(argument)
            )
            entries += found
        return _within_limit(list(dict.fromkeys(entries)))

    def one(self, argument: str) -> Entry:
        """Return the one bot that an argument names, or say why there is none."""
        entries = self.find([argument])
        if len(entries) != 1:
            names = listed([entry.name for entry in entries]) or "none"
            raise UsageError(
                f"{argument} stands for {len(entries)} bots ({names}), and one is needed here. "
                "Give a file with one bot: a class whose name starts with _ is left out."
            )
        if entries[0].fault:
            raise TourneyError(f"{entries[0].name} failed to load: {entries[0].reason}")
        return entries[0]

    def _named(self, name: str) -> list[Entry]:
        # Most bots are named after their files: look there before importing everything.
        is_house_name = folded(name) in house_names()
        at_hand = sources.house_sources() if is_house_name else sources.default_sources()
        likely = [source for source in at_hand if folded(source.stem) == folded(name)]
        for load, candidates in (self._load, likely), (self._load_confined, at_hand):
            entries = load(candidates)
            if matches := [entry for entry in entries if folded(entry.name) == folded(name)]:
                return matches
        if Path(name).is_dir():
            raise no_bots_in(name)
        folders = [path.name for path in Path().iterdir() if path.is_dir()]
        hint = did_you_mean(name, [*(entry.name for entry in entries), *folders])
        if Path(f"{name[:100]}.py").is_file():
            hint = f" (did you mean the file {name}.py?)"
        raise UsageError(f"no bot is named {name[:100]!r}{hint}. `mk-tourney bots` lists them.")

    def _load_confined(self, offered: Iterable[Source]) -> list[Entry]:
        """--trusted speaks for the bots that were named, not for all that a search would import."""
        if not self._launcher.limits.trusted:
            return self._load(offered)
        self._confined = self._confined or Launcher(replace(self._launcher.limits, trusted=False))
        return self._load(offered, self._confined)

    def _load(self, offered: Iterable[Source], launcher: Launcher | None = None) -> list[Entry]:
        by_place = {(real_path(source.path), source.entry_point): source for source in offered}
        if len(by_place) > MAX_BOTS:
            raise _too_many(len(by_place))
        new = [place for place in by_place if place not in self._loaded]
        _ = self.layers
        describe = partial(self._describe, launcher or self._launcher)
        threads = ThreadPoolExecutor(_LOADING_AT_ONCE)
        try:
            described = threads.map(describe, [by_place[place] for place in new])
            self._loaded.update(zip(new, described, strict=True))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for imports
        return [entry for place in by_place for entry in self._loaded[place]]

    def _describe(self, launcher: Launcher, source: Source) -> list[Entry]:
        try:
            source = private_copy(source, launcher.folder)
        except UnreadableSource as error:
            return [Entry.refused(source, str(error))]
        except OSError as error:
            if not source.path or not str(error.filename).startswith(source.path):
                raise  # no room for the copy: that is not the entry's fault
            return [Entry.refused(source, f"cannot read {error.filename}: {error.strerror}")]
        log = bytearray()
        entries = entries_in(source, fingerprint(source), launcher, log)
        if entries[0].fault:
            self.logs[source.stem] = bytes(log)
        return entries


def _within_limit(entries: list[Entry]) -> list[Entry]:
    if len(entries) > MAX_BOTS:
        origins = Counter(entry.source.origin for entry in entries)
        ((origin, most),) = origins.most_common(1)
        raise UsageError(f"{_too_many(len(entries))} {most:,} of them come from {origin}.")
    return entries


def _too_many(count: int) -> UsageError:
    return UsageError(f"{count:,} bots are more than the limit of {MAX_BOTS:,}. Name fewer.")
