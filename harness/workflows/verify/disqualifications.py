"""Checks that the bots which are out, and only those, have too many forfeits."""

from collections.abc import Iterator

from mk_tourney.harness.records.games import Match
from mk_tourney.harness.schedule.forfeits import (
    MILD_FAULTS_ALLOWED_PERCENT,
    SEVERE_FAULTS_TO_DISQUALIFY,
    ForfeitCounter,
)
from mk_tourney.harness.schedule.schedule import Schedule
from mk_tourney.harness.schedule.standings import Standings
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.labels import names_in
from mk_tourney.harness.store.last_run import LastRun

# The field in which a bot was tried is not stored. It may have been smaller than the final one.
_LEAST_SHARE_OF_ALLOWANCE = 0.5


def disqualification_problems(run: LastRun, standings: Standings, store: Store) -> Iterator[str]:
    field = {name: run.fingerprints[name] for name in standings.names}
    if any(map(store.forfeited_games, standings.matches)):
        schedule = Schedule(run.settings, field)
        counter = ForfeitCounter(schedule.format, field)
        for matches in schedule.rounds(store):
            counter.start_round(matches, store)
            if found := counter.disqualification():
                yield f"{found.bot} is ranked, though it {found.reason}."
                break
    for out in standings.disqualified if standings.matches else ():
        games = (Match(names_in(label), label, range(n, n + 1)) for label, n in set(out.forfeits))
        kinds = [
            g.kind for match in games for g in store.forfeited_games(match) if g.bot == out.bot
        ]
        trial = Schedule(run.settings, field | {out.bot: ""}).format
        allowed = trial.games_of[out.bot] * MILD_FAULTS_ALLOWED_PERCENT / 100
        is_severe = sum(kind.is_severe for kind in kinds) >= SEVERE_FAULTS_TO_DISQUALIFY
        if not is_severe and len(kinds) <= _LEAST_SHARE_OF_ALLOWANCE * allowed:
            yield f"{out.bot} is out with {len(kinds)} of the {allowed:.0f} forfeits allowed."
