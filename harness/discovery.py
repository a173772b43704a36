"""Finds the field: which bots load, under which names, and which fail and why.

Each source is imported in a host of its own, never in this process.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness import sources
from mk_tourney.harness.entries import LoadFailure, read_entries, without_clashes
from mk_tourney.harness.errors import TourneyError, UsageError
from mk_tourney.harness.names import folded, house_names, name_problem
from mk_tourney.harness.near_misses import near_misses
from mk_tourney.harness.play import wire
from mk_tourney.harness.play.host_process import HostProcess
from mk_tourney.harness.play.launcher import Launcher
from mk_tourney.harness.play.mishaps import Breakdown
from mk_tourney.harness.play.work import BotSpec, Limits
from mk_tourney.harness.report import MAX_BOTS
from mk_tourney.harness.sources import BotSource, real_path
from mk_tourney.harness.text import listed

_LOADING_AT_ONCE = 8  # more than the cores, so that imports that hang wait side by side


@dataclass
class Field:
    """Bots and failures, each in the order in which they were asked for."""

    bots: list[BotSpec] = field(default_factory=list)
    failures: list[LoadFailure] = field(default_factory=list)
    logs: dict[str, bytes] = field(default_factory=dict)  # what those that failed printed
    layers: tuple[str, ...] = ()  # of the sandbox
    skipped: list[str] = field(default_factory=list)  # what looked like a bot, and why it is none


def discover(wanted: Sequence[str], limits: Limits) -> Field:
    """Return the field for names, files and folders; with none, every bot that is at hand.

    Bots whose names clash are moved to the failures.
    """
    found = Field()
    with Finder(limits) as finder:
        entries = finder.find(wanted)
        found.logs, found.layers, found.skipped = finder.logs, finder.layers, finder.skipped
    for entry in without_clashes(entries):
        if isinstance(entry, LoadFailure):
            found.failures.append(entry)
        else:
            found.bots.append(entry)
    return found


class Finder:
    """Loads each source at most once. Use it in a `with` block."""

    def __init__(self, limits: Limits) -> None:
        self._launcher = Launcher(limits)
        self._loaded: dict[tuple[Path, str], list[BotSpec | LoadFailure]] = {}
        self.logs: dict[str, bytes] = {}
        self.skipped: list[str] = []

    def __enter__(self) -> "Finder":
        return self

    def __exit__(self, *error: object) -> None:
        self._launcher.close()

    @property
    def layers(self) -> tuple[str, ...]:
        return self._launcher.layers

    def find(self, wanted: Sequence[str]) -> list[BotSpec | LoadFailure]:
        """Return what the arguments name, each once, without looking for clashes."""
        if not wanted:
            self.skipped += near_misses(sources.SUBMITTED)
            return _within_limit(self._load(sources.default_sources()))
        if len(wanted) > MAX_BOTS:
            raise _too_many(len(wanted))
        at_paths = {argument: _sources_at(argument) for argument in wanted if is_path(argument)}
        self.skipped += [miss for path in at_paths for miss in near_misses(Path(path))]
        self._load([source for offered in at_paths.values() for source in offered])
        entries = []
        for argument in wanted:
            found = (
                self._load(at_paths[argument]) if argument in at_paths else self._named(argument)
            )
            entries += found
        return _within_limit(list(dict.fromkeys(entries)))

    def one(self, argument: str) -> BotSpec:
        """Return the one bot that an argument names, or say why there is none."""
        entries = self.find([argument])
        if len(entries) != 1:
            names = listed([entry.name for entry in entries]) or "none"
            raise UsageError(
                f"{argument} stands for {len(entries)} bots ({names}), and one is needed here. "
                "Give a file with one bot: a class whose name starts with _ is left out."
            )
        if isinstance(entries[0], LoadFailure):
            raise TourneyError(f"{entries[0].name} failed to load: {entries[0].full_reason}")
        return entries[0]

    def _named(self, name: str) -> list[BotSpec | LoadFailure]:
        # Most bots are named after their files: look there before importing everything.
        is_house_name = folded(name) in house_names()
        at_hand = sources.house_sources() if is_house_name else sources.default_sources()
        likely = [source for source in at_hand if folded(source.stem) == folded(name)]
        for load, candidates in (self._load, likely), (self._load_confined, at_hand):
            entries = load(candidates)
            if matches := [entry for entry in entries if folded(entry.name) == folded(name)]:
                return matches
        if Path(name).is_dir():
            raise _no_bots_in(name)
        folders = [path.name for path in Path().iterdir() if path.is_dir()]
        hint = did_you_mean(name, [*(entry.name for entry in entries), *folders])
        if Path(f"{name[:100]}.py").is_file():
            hint = f" (did you mean the file {name}.py?)"
        raise UsageError(f"no bot is named {name[:100]!r}{hint}. `mk-tourney bots` lists them.")

    def _load_confined(self, offered: Iterable[BotSource]) -> list[BotSpec | LoadFailure]:
        """--trusted speaks for the bots that were named, not for all that a search would import."""
        if not self._launcher.limits.trusted:
            return self._load(offered)
        with Finder(replace(self._launcher.limits, trusted=False)) as confined:
            return confined._load(offered)

    def _load(self, offered: Iterable[BotSource]) -> list[BotSpec | LoadFailure]:
        by_place = {(real_path(source.path), source.entry_point): source for source in offered}
        if len(by_place) > MAX_BOTS:
            raise _too_many(len(by_place))
        new = [place for place in by_place if place not in self._loaded]
        _ = self.layers
        threads = ThreadPoolExecutor(_LOADING_AT_ONCE)
        try:
            described = threads.map(self._describe, [by_place[place] for place in new])
            self._loaded.update(zip(new, described, strict=True))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for imports
        return [entry for place in by_place for entry in self._loaded[place]]

    def _describe(self, source: BotSource) -> list[BotSpec | LoadFailure]:
        try:
            fingerprint = sources.fingerprint(source)
        except sources.UnreadableSource as error:
            return [LoadFailure(source.stem, source.origin, str(error))]
        log = bytearray()
        host = HostProcess(self._launcher, source, log)
        try:
            return read_entries(wire.read_json(host.load(None)), source, fingerprint)
        except Breakdown as breakdown:
            _, message, traceback = breakdown.mishap
            self.logs[source.stem] = bytes(log)
            return [LoadFailure(source.stem, source.origin, message, traceback)]
        finally:
            host.end()


def is_path(argument: str, base: Path = Path()) -> bool:
    """Tell a file or folder from a bot's name. A bare word is a folder only if that holds bots."""
    if name_problem(argument):
        return True
    if folded(argument) in house_names() or not (base / argument).is_dir():
        return False
    try:
        return bool(sources.sources_at(base / argument))
    except OSError:
        return True  # reading it as a folder will say why


def _sources_at(argument: str) -> list[BotSource]:
    path = Path(argument)
    try:
        if not argument or not path.exists():
            nearby = [str(e) for e in path.parent.glob("*") if e.is_dir() or sources.is_entry(e)]
            hint = did_you_mean(argument, nearby) or did_you_mean(argument, house_names())
            if "\\" in argument:
                hint = ": write / between folders"
            elif "*" in argument:
                hint = ": name the folder in place of a pattern"
            raise UsageError(f"there is no bot, file or folder {argument!r}{hint}.")
        if not path.is_dir() and path.suffix.lower() != ".py":
            hint = " For settings, use --config." if path.suffix.lower() == ".toml" else ""
            raise UsageError(f"{argument} is not a bot: give a .py file or a folder.{hint}")
        offered = sources.sources_at(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {argument[:200]!r}: {error.args[-1]}.") from None
    if not offered and real_path(path).parts[-2:] != sources.SUBMITTED.parts:
        raise _no_bots_in(argument)
    return offered


def _no_bots_in(folder: str) -> UsageError:
    return UsageError(
        f"the folder {folder} holds no bots: no .py file, and no folder with an __init__.py."
    )


def _within_limit(entries: list[BotSpec | LoadFailure]) -> list[BotSpec | LoadFailure]:
    if len(entries) > MAX_BOTS:
        origins = Counter(e.source.origin if isinstance(e, BotSpec) else e.origin for e in entries)
        ((origin, most),) = origins.most_common(1)
        raise UsageError(f"{_too_many(len(entries))} {most:,} of them come from {origin}.")
    return entries


def _too_many(count: int) -> UsageError:
    return UsageError(f"{count:,} bots are more than the limit of {MAX_BOTS:,}. Name fewer.")
