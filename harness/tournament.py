"""A run from start to end: field, schedule, games, store, ratings, leaderboard."""

import contextlib

from mk_tourney.engine import COMPILED
from mk_tourney.harness.discovery import Field, discover
from mk_tourney.harness.dispatch import Dispatcher
from mk_tourney.harness.errors import TourneyError, UsageError
from mk_tourney.harness.logs import BotLogs
from mk_tourney.harness.names import folded, house_names
from mk_tourney.harness.play.pool import WorkerPool
from mk_tourney.harness.play.sandbox import LAYERS
from mk_tourney.harness.play.work import Executor, Limits
from mk_tourney.harness.progress import Progress
from mk_tourney.harness.publish.folder import write_folder
from mk_tourney.harness.report import Conditions, Report
from mk_tourney.harness.results import make_report
from mk_tourney.harness.roster import Roster, identity_of
from mk_tourney.harness.schedule import Schedule
from mk_tourney.harness.settings import Settings
from mk_tourney.harness.standings import Standings, settle
from mk_tourney.harness.store import Store
from mk_tourney.harness.store_file import explained
from mk_tourney.harness.text import counted
from mk_tourney.harness.workspace import open_store

_GUESSABLE_SEED = 16  # characters
_HOW_TO_GO_ON = "No finished game is lost: run the same command again to resume"


class TooFewLeft(TourneyError):
    """So many bots were disqualified that the rest cannot fill a table."""

    def __init__(self, report: Report) -> None:
        seats = report.conditions.players
        super().__init__(f"after the disqualifications, too few bots are left for {seats} seats.")
        self.report = report


def run(settings: Settings, progress: Progress) -> Report:
    """Play the games that the folder's store lacks, and publish the leaderboard there."""
    field = discover(settings.bots, settings.terms.limits)
    _require_full_table(settings, field)
    # Made now only to refuse a schedule that cannot be played before the folder is touched.
    plan = Schedule(settings.terms, {bot.name: bot.fingerprint for bot in field.bots}, "")
    with open_store(settings, field.bots) as store:
        roster = Roster.of(settings.terms, identity_of(store)["seed"], field)
        _announce(settings, field, plan, roster.seed, progress)
        del plan
        advice = _HOW_TO_GO_ON + (", without --fresh." if settings.fresh else ".")
        try:
            with explained(store.file):
                standings = _play(settings, field, roster, store, progress)
                report = make_report(roster, standings, store)
            write_folder(report, settings.out)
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
    if not standings.has_full_table:
        raise TooFewLeft(report)
    _warn_of_looser_games(report.conditions, settings.terms.limits, progress)
    for warning in report.warnings:
        progress.warn(warning)
    return report


def _play(
    settings: Settings, field: Field, roster: Roster, store: Store, progress: Progress
) -> Standings:
    terms = settings.terms
    if not store.is_empty():
        progress.say(f"Resumed from {store.file}: only the games that it lacks are played.")
        if (earlier := Roster.load(store)) and (changes := roster.changes_since(earlier)):
            progress.say(changes)
    if again := store.forget_forfeits(None if settings.retry_faults else terms.limits):
        progress.say(f"Playing {counted(again, 'forfeited game')} again.")
    if terms.limits.require_sandbox and (again := store.forget_games_without(LAYERS)):
        progress.say(f"Playing {counted(again, 'game')} again, this time in the whole sandbox.")
    roster.save(store)
    logs = BotLogs(settings.out)
    logs.append(field.logs)
    bots = {bot.name: bot for bot in field.bots}
    with contextlib.closing(_executor(settings)) as executor, contextlib.closing(progress):
        dispatcher = Dispatcher(terms, bots, roster.seed, store, executor, logs, progress)
        standings = settle(terms, roster.fingerprints, roster.seed, store, dispatcher)
    progress.say(f"Played {counted(progress.played, 'game')} in {progress.seconds:.1f} s.")
    return standings


def _warn_of_looser_games(held: Conditions, asked: Limits, progress: Progress) -> None:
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


def _executor(settings: Settings) -> Executor:
    if settings.scheduler is None:
        return WorkerPool(settings.workers, settings.terms.limits)
    from mk_tourney.harness.play.cluster import Cluster

    return Cluster(settings.scheduler, settings.terms.limits)


def _require_full_table(settings: Settings, field: Field) -> None:
    seats, loaded = settings.terms.players, len(field.bots)
    if loaded >= seats:
        return
    problem = f"a table of {seats} needs {seats} different bots"
    if not field.failures:
        fix = "Name more bots" + (", or lower --players." if loaded > 1 else ", such as greedy.")
        raise UsageError(f"{problem}, and there {'is' if loaded == 1 else 'are'} {loaded}. {fix}")
    reasons = "".join(f"\n  {failure.name}: {failure.full_reason}" for failure in field.failures)
    raise TourneyError(f"{problem}, but only {loaded} loaded. These did not:{reasons}")


def _announce(
    settings: Settings, field: Field, plan: Schedule, seed: str, progress: Progress
) -> None:
    terms = settings.terms
    what = f"Swiss, {counted(plan.rounds, 'round')}" if plan.rounds else "Round-robin"
    progress.say(
        f"{what}: {counted(len(field.bots), 'bot')}, {counted(plan.tables, 'table')} of "
        f"{terms.players}, {counted(plan.games, 'game')} ({plan.games_per_table:,} a table)."
    )
    if plan.sampled:
        progress.say(
            f"That is a balanced sample of the {plan.possible_tables:,} possible tables; "
            f"all would pass --max-games ({terms.max_games:,})."
        )
    if settings.scheduler:
        progress.say(f"Games go to the workers of {settings.scheduler}, once it has any.")
    if settings.seed is None:
        progress.say(f"Seed: {seed} (keep it from the bots' authors)")
    if not COMPILED:
        progress.warn("the engine is interpreted, and slow. Reinstall with a C compiler at hand.")
    for failure in field.failures:
        progress.warn(f"{failure.name} failed to load: {failure.full_reason}")
    for bot in field.bots:
        if bot.source.origin != "house" and folded(bot.name) in house_names():
            progress.warn(f"{bot.source.origin} plays as {bot.name}, which is a house bot's name.")
    progress.warn_of_skipped(field.skipped)
    if not terms.limits.trusted:
        progress.warn_of_sandbox(field.layers)
        has_strangers = any(bot.source.origin != "house" for bot in field.bots)
        if has_strangers and len(seed) < _GUESSABLE_SEED:
            progress.warn("a bot could guess so short a seed. For strangers' bots use a long one.")
