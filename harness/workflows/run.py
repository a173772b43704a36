"""A run from start to end: entries, schedule, games, store, leaderboard, files."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mk_tourney.engine import COMPILED
from mk_tourney.harness.analysis.leaderboard import Tournament
from mk_tourney.harness.analysis.report import Report
from mk_tourney.harness.analysis.reporting import make_report
from mk_tourney.harness.analysis.shown_games import keep_numbers, numbered_games
from mk_tourney.harness.entries.files import real_path
from mk_tourney.harness.entries.names import folded, house_names
from mk_tourney.harness.entries.submission import PROGRAM_FILE
from mk_tourney.harness.executors.choice import executor_for
from mk_tourney.harness.formats.format import Format
from mk_tourney.harness.publish.folder import check_folder, remove_published, write_folder
from mk_tourney.harness.publish.spreadsheet import names_csv
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.errors import TourneyError, UsageError
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.sandbox.confine import LAYERS
from mk_tourney.harness.sandbox.file_access import installed_folders
from mk_tourney.harness.schedule.dispatcher import Dispatcher
from mk_tourney.harness.schedule.missing_games import MissingGames
from mk_tourney.harness.schedule.progress import Progress
from mk_tourney.harness.schedule.schedule import Schedule
from mk_tourney.harness.schedule.scheduler import Scheduler
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.file import explained
from mk_tourney.harness.store.folder import NAMES_FILE, open_store, write_private_names
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.last_run import LastRun, stored_settings
from mk_tourney.harness.store.lock import locked
from mk_tourney.harness.store.logs import BotLogs
from mk_tourney.harness.workflows.discovery import Finder

_GUESSABLE_SEED = 16  # characters
_HOW_TO_GO_ON = "No finished game is lost: run the same command again to resume"


class TooFewLeft(TourneyError):
    """So many bots were disqualified that the rest cannot fill a table."""

    def __init__(self, report: Report) -> None:
        seats = report.board.tournament.players
        super().__init__(f"after the disqualifications, too few bots are left for {seats} seats.")
        self.report = report


def run(settings: Settings, progress: Progress) -> Report:
    """Play the games that the folder's store lacks, and publish the leaderboard there."""
    with Finder(settings.limits, progress) as finder:
        entries = finder.field(settings.bots, settings.names)
        bots = {entry.name: entry for entry in entries if not entry.fault}
        _require_full_table(settings, entries)
        _require_out_of_reach(settings.out, bots.values())
        # Made now to refuse a schedule that cannot be played before the folder is touched.
        size = _size(Schedule(settings, dict.fromkeys(bots, "")).format, settings, len(bots))
        with locked(settings.out):
            check_folder(settings.out)
            with open_store(settings) as store, _saying_how_to_resume(settings):
                if settings.fresh:
                    remove_published(settings.out)
                this_run = LastRun.of(replace(settings, seed=stored_settings(store).seed), entries)
                progress.say(size)
                _announce(settings, this_run.settings.seed, entries, finder, progress)
                _write_names(settings, entries, progress)
                logs = {entry.name: finder.logs.get(entry.source, b"") for entry in entries}
                with explained(store.file):
                    report = _play(this_run, bots, logs, store, progress)
                write_folder(report, settings.out)
    if not report.board.games:
        raise TooFewLeft(report)
    _warn_of_looser_games(report.board.tournament, settings.limits, progress)
    for warning in report.board.warnings:
        progress.warn(warning)
    return report


def _play(
    run: LastRun,
    bots: Mapping[str, Entry],
    load_logs: Mapping[str, bytes],
    store: Store,
    progress: Progress,
) -> Report:
    settings = run.settings
    if not store.is_empty():
        progress.say(f"Resumed from {store.file}: only the games that it lacks are played.")
    earlier = LastRun.load(store)
    if earlier and (changes := run.changes_since(earlier)):
        progress.say(changes)
    if numbered_games(store) is None:  # version 0.1 worked its numbers out each time
        keep_numbers(store, make_report(earlier, store).numbered if earlier else [])
    run.save(store)
    if again := store.forget_forfeits(None if settings.retry_faults else settings.limits):
        progress.say(f"Playing {counted(again, 'forfeited game')} again.")
    if settings.require_sandbox and (again := store.forget_games_without(LAYERS)):
        progress.say(f"Playing {counted(again, 'game')} again, this time in the whole sandbox.")
    logs = BotLogs(settings.out)
    logs.append(load_logs)
    executor = executor_for(settings.limits, settings.workers, settings.scheduler)
    with contextlib.closing(executor), contextlib.closing(progress):
        games = MissingGames(settings, bots, store, Dispatcher(executor), logs, progress)
        finished = Scheduler(run, games).play()
    progress.say(f"Played {counted(progress.played, 'game')} in {progress.seconds:.1f} s.")
    report = make_report(finished, store)
    keep_numbers(store, report.numbered)
    return report


@contextlib.contextmanager
def _saying_how_to_resume(settings: Settings) -> Iterator[None]:
    advice = _HOW_TO_GO_ON + (", without --fresh." if settings.fresh else ".")
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(advice)
        raise
    except UsageError:
        raise
    except OSError as error:
        where = error.filename or settings.out
        raise TourneyError(f"{error.strerror or error}: {where}. {advice}") from None
    except TourneyError as error:
        raise TourneyError(f"{error} {advice}") from None


def _require_full_table(settings: Settings, entries: Sequence[Entry]) -> None:
    failures = [entry for entry in entries if entry.fault]
    seats, loaded = settings.players, len(entries) - len(failures)
    if loaded >= seats:
        return
    problem = f"a table of {seats} needs {seats} different bots"
    if not failures:
        fix = "Name more bots" + (", or lower --players." if loaded > 1 else ", such as greedy.")
        raise UsageError(f"{problem}, and there {'is' if loaded == 1 else 'are'} {loaded}. {fix}")
    reasons = "".join(f"\n  {entry.name}: {entry.reason}" for entry in failures)
    raise TourneyError(f"{problem}, but only {loaded} loaded. These did not:{reasons}")


def _require_out_of_reach(folder: Path, bots: Iterable[Entry]) -> None:
    """A tournament's folder is left out of a bot's files, unless it is their very top."""
    packages = [
        bot.source.original
        for bot in bots
        if Path(bot.source.main).name in (PROGRAM_FILE, "__init__.py")
    ]
    is_a_bots = real_path(folder) in map(real_path, filter(None, packages))
    if is_a_bots or any(map(real_path(folder).is_relative_to, installed_folders())):
        raise UsageError(f"in {folder} a bot could read the seed. Choose another --out.")


def _write_names(settings: Settings, entries: Sequence[Entry], progress: Progress) -> None:
    """Tell the organiser who is who, if the names do not."""
    is_hers = settings.names and real_path(settings.names) == real_path(settings.out / NAMES_FILE)
    if not is_hers and any(
        entry.name not in entry.source.origin for entry in entries if not entry.source.installed
    ):
        file = write_private_names(settings.out, names_csv(entries))
        progress.say(f"{file} says whose each name is. It is not published.")


def _size(format: Format, settings: Settings, bots: int) -> str:
    heading = f"{format.title.capitalize()}: {counted(bots, 'bot')} at tables of {settings.players}"
    return (
        f"{heading}, {counted(format.plan.games, 'game')} ({format.plan}). {format.remark}".strip()
    )


def _announce(
    settings: Settings, seed: str, entries: Sequence[Entry], finder: Finder, progress: Progress
) -> None:
    if settings.scheduler:
        progress.say(f"Games go to the workers of {settings.scheduler}, once it has any.")
    if not settings.seed:
        progress.say(f"Seed: {seed} (keep it from the bots' authors)")
    if not COMPILED:
        progress.warn("the engine is interpreted, and slow. Reinstall with a C compiler at hand.")
    for entry in entries:
        origin = entry.source.origin
        if entry.fault:
            progress.warn(f"{entry.name} ({origin}) failed to load: {entry.reason}")
        elif not entry.source.is_house and folded(entry.name) in house_names():
            progress.warn(f"{origin} plays as {entry.name}, which is a house bot's name.")
    progress.warn_of_skipped(finder.skipped)
    if not settings.trusted:
        progress.warn_of_sandbox(finder.layers)
        has_strangers = any(not entry.source.is_house for entry in entries)
        if has_strangers and len(seed) < _GUESSABLE_SEED:
            progress.warn("a bot could guess so short a seed. For strangers' bots use a long one.")


def _warn_of_looser_games(held: Tournament, asked: Limits, progress: Progress) -> None:
    """Stored games stay when a limit is lowered, so the leaderboard cannot claim the lower one."""
    if held.trusted and not asked.trusted:
        progress.warn(
            "some stored games were played with --trusted, and the leaderboard says so. "
            "--require-sandbox plays them again."
        )
    if held.time_limit > asked.time or held.memory_limit > asked.memory:
        progress.warn(
            f"stored games had up to {held.time_limit:g} s and {held.memory_limit:,} MiB, so the "
            "leaderboard states those limits. --fresh plays them all again."
        )
