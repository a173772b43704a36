"""Works out from the store who is disqualified and which games count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mk_tourney.harness.discipline import Disqualification, Record
from mk_tourney.harness.schedule import Fixture, Schedule
from mk_tourney.harness.settings import Terms
from mk_tourney.harness.store import Store


class GapFiller(Protocol):
    def begin(self, schedule: Schedule, disqualified: Sequence[Disqualification]) -> None:
        """A schedule starts, or starts over without the last of the disqualified."""

    def fill(self, stage: Sequence[Fixture], first_index: int, record: Record) -> None:
        """Play and store a stage's missing games, as far as the record's horizon."""


@dataclass
class Standings:
    schedule: Schedule  # the last one that could be made
    record: Record
    fixtures: list[Fixture] = field(default_factory=list)  # those whose games count
    disqualified: list[Disqualification] = field(default_factory=list)
    has_full_table: bool = True


def settle(
    terms: Terms, bots: Mapping[str, str], seed: str, store: Store, filler: GapFiller | None = None
) -> Standings:
    """Go through the schedule of some bots, given as fingerprints by name.

    At each disqualification it starts over without that bot, so what is left is the tournament
    that the others would have had alone. So a bot that went out earlier for faults at that one's
    table comes back: once for each such opponent, which keeps two from trading places for ever.
    Without a filler, it stops at the first unfinished stage.
    """
    disqualified: list[Disqualification] = []
    readmitted: set[tuple[str, str]] = set()  # the bot, and the opponent that went out
    remaining = dict(bots)
    while True:
        schedule = Schedule(terms, remaining, seed)
        standings = Standings(schedule, Record(schedule.games_of), disqualified=disqualified)
        if filler:
            filler.begin(schedule, disqualified)
        _go_through(standings, store, filler)
        verdict = standings.record.verdict
        if verdict is None:
            return standings
        met = {(past.bot, verdict.bot) for past in disqualified if past.involves(verdict.bot)}
        back = {bot for bot, _ in met - readmitted}
        readmitted |= met
        disqualified = [past for past in disqualified if past.bot not in back] + [verdict]
        out = {past.bot for past in disqualified}
        remaining = {name: fingerprint for name, fingerprint in bots.items() if name not in out}
        if len(remaining) < terms.players:
            return Standings(schedule, Record({}), [], disqualified, has_full_table=False)


def _go_through(standings: Standings, store: Store, filler: GapFiller | None) -> None:
    for stage in standings.schedule.stages(store):
        first_index = len(standings.fixtures)
        standings.fixtures += stage
        for index, fixture in enumerate(stage, first_index):
            if strikes := store.strikes(fixture.label):
                standings.record.add(index, fixture, strikes)
                if standings.record.verdict:  # later faults cannot come first
                    break
        if filler:
            filler.fill(stage, first_index, standings.record)
        elif any(store.count(label, numbers) < len(numbers) for _, label, numbers in stage):
            return
        if standings.record.verdict:
            return
