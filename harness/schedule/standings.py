"""Reads from the store who is ranked or disqualified, and on which games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mk_tourney.harness.formats.format import Format
from mk_tourney.harness.records.games import Match
from mk_tourney.harness.schedule.forfeits import ForfeitCounter
from mk_tourney.harness.schedule.schedule import Schedule
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.labels import names_in
from mk_tourney.harness.store.last_run import Disqualification, LastRun


@dataclass(frozen=True)
class Standings:
    names: list[str]  # of the bots that are not disqualified
    disqualified: list[Disqualification]
    format: Format  # as it stands after the rounds so far
    matches: list[Match]  # those whose games count; none if too few bots are left for a table


def evidence(standings: Standings) -> list[Match]:
    """Return the games that count, and those that a disqualified bot forfeited."""
    forfeits = (place for found in standings.disqualified for place in found.forfeits)
    return standings.matches + [Match(names_in(at), at, range(n, n + 1)) for at, n in forfeits]


def standings_of(run: LastRun, store: Store) -> Standings:
    disqualified = _as_version_0_1(run, store) if run.disqualified is None else run.disqualified
    field = _without(run, disqualified)
    if len(field) < run.settings.players:
        last = Schedule(run.settings, _without(run, disqualified[:-1]))
        return Standings(list(field), disqualified, last.format, [])
    schedule = Schedule(run.settings, field)
    matches = [match for started in _started_rounds(schedule, store) for match in started]
    return Standings(list(field), disqualified, schedule.format, matches)


def _without(run: LastRun, disqualified: Sequence[Disqualification]) -> dict[str, str]:
    out = {found.bot for found in disqualified}
    return {bot: fingerprint for bot, fingerprint in run.fingerprints.items() if bot not in out}


def _started_rounds(schedule: Schedule, store: Store) -> Iterator[list[Match]]:
    for matches in schedule.rounds(store):
        yield matches
        if any(store.count(match) < len(match.numbers) for match in matches):
            return


def _as_version_0_1(run: LastRun, store: Store) -> list[Disqualification]:
    """Its stores hold no disqualifications, and only the games that its own way to them needed.

    It started over at each one, and took back the bots that had gone out at that bot's tables,
    once for each such pair.
    """
    disqualified: list[Disqualification] = []
    taken_back: set[tuple[str, str]] = set()
    while len(field := _without(run, disqualified)) >= run.settings.players:
        schedule = Schedule(run.settings, field)
        forfeits = ForfeitCounter(schedule.format, field)
        for matches in _started_rounds(schedule, store):
            forfeits.start_round(matches, store)
            if found := forfeits.disqualification():
                break
        else:
            break
        met = {
            (past.bot, found.bot)
            for past in disqualified
            if any(found.bot in names_in(label) for label in past.games)
        }
        stay_out = [past for past in disqualified if (past.bot, found.bot) not in met - taken_back]
        disqualified, taken_back = [*stay_out, found], taken_back | met
    return disqualified
