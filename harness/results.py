"""Turns the store into a report."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mk_tourney.harness import store_file
from mk_tourney.harness.discipline import Disqualification, Offence
from mk_tourney.harness.play.readable import STORE_NAME
from mk_tourney.harness.play.sandbox import LAYERS
from mk_tourney.harness.ratings import BotRating, Ratings, rate
from mk_tourney.harness.report import Conditions, Entry, KeptGame, Report
from mk_tourney.harness.roster import Roster
from mk_tourney.harness.schedule import Fixture
from mk_tourney.harness.standings import Standings, settle
from mk_tourney.harness.store import Confinement, Store
from mk_tourney.harness.tally import Tally
from mk_tourney.harness.text import counted

_ORDINARY_GAMES_SHOWN = 60
_FAULTS_SHOWN_A_BOT = 3


def read_report(folder: Path) -> Report | None:
    """Return the report of a folder's last run, finished or not, or None if it has no store."""
    file = folder / STORE_NAME
    if not file.is_file():
        return None
    with store_file.explained(file), contextlib.closing(store_file.open_to_read(file)) as database:
        store = Store(file, database)
        roster = Roster.load(store)
        if roster is None:
            return None
        standings = settle(roster.terms, roster.fingerprints, roster.seed, store)
        return make_report(roster, standings, store)


def make_report(roster: Roster, standings: Standings, store: Store) -> Report:
    out = {verdict.bot for verdict in standings.disqualified}
    names = [name for name in roster.fingerprints if name not in out]
    tally = Tally(store, standings.fixtures, names, roster.terms.rules)
    method = roster.terms.rating
    ratings = rate(names, tally.outcomes, method) if tally.outcomes else Ratings(method, (), (), ())
    shelf = _Shelf(store, standings.fixtures)
    entries = [
        *_ranked(roster, standings, tally, names, ratings.bots, shelf),
        *(_disqualified(roster, verdict, shelf) for verdict in standings.disqualified),
        *(Entry(name, "", "failed_to_load", reason) for name, reason in roster.failures),
    ]
    games = tally.outcomes.total()
    warnings = list(ratings.warnings)
    if undecided := sum(n for (_, winner), n in tally.outcomes.items() if winner is None):
        warnings.append(f"{counted(undecided, 'game')} reached the turn limit, with no winner.")
    if not standings.has_full_table:
        warnings.append("Too few bots are left to fill a table, so nobody is rated.")
    return Report(
        conditions=_conditions(roster, standings, store),
        entries=tuple(entries),
        games=games,
        missing_games=standings.schedule.games - games if standings.has_full_table else 0,
        outcomes=tally.outcomes,
        seat_effects=ratings.seat_effects,
        swiss_rounds=tuple(standings.schedule.swiss_rounds if standings.has_full_table else ()),
        kept_games=tuple(shelf.games),
        warnings=tuple(warnings),
    )


class _Shelf:
    """The kept games that a report shows: a spread of ordinary ones, then faulted ones."""

    def __init__(self, store: Store, fixtures: Sequence[Fixture]) -> None:
        self._store = store
        self._places: dict[tuple[str, int], int] = {}
        self.games: list[KeptGame] = []
        firsts = [fixture for fixture in fixtures if fixture.numbers.start == 0]
        shown = min(len(firsts), _ORDINARY_GAMES_SHOWN)
        for step in range(shown):
            fixture = firsts[step * len(firsts) // shown]
            # Alternating, so that the first seat does not always go to the first name.
            for number in (0, 1) if 2 * shown <= _ORDINARY_GAMES_SHOWN else (step % 2,):
                self._add(fixture, number)

    def add_faulted(self, offences: Sequence[Offence]) -> tuple[int, ...]:
        first = offences[:_FAULTS_SHOWN_A_BOT]
        places = [self._add(offence.fixture, offence.strike.number) for offence in first]
        return tuple(place for place in places if place is not None)

    def _add(self, fixture: Fixture, number: int) -> int | None:
        if (fixture.label, number) not in self._places:
            game = self._store.kept_game(fixture.label, fixture.names, number)
            if game is None:
                return None
            self._places[fixture.label, number] = len(self.games)
            self.games.append(game)
        return self._places[fixture.label, number]


def _ranked(
    roster: Roster,
    standings: Standings,
    tally: Tally,
    names: Sequence[str],
    ratings: Sequence[BotRating],
    shelf: _Shelf,
) -> list[Entry]:
    if not ratings:
        return [Entry(name, roster.descriptions[name], "ranked") for name in names]
    wins: Counter[str] = Counter()
    for (seating, winner), games in tally.outcomes.items():
        if winner is not None:
            wins[seating[winner]] += games
    offences = standings.record.offences_by_bot()
    rows = {name: row for row, name in enumerate(names)}
    entries = []
    for rank, rating in enumerate(ratings, 1):
        name, row = rating.name, rows[rating.name]
        games = int(tally.games[row])
        town = zip(tally.items, tally.towns[row].tolist(), strict=True)
        entries.append(
            Entry(
                name,
                roster.descriptions[name],
                "ranked",
                rank=rank,
                rating=rating,
                games=games,
                wins=wins[name],
                faults=len(offences.get(name, ())),
                faulted_games=shelf.add_faulted(offences.get(name, ())),
                mean_turns=float(tally.turns[row]) / games if games else None,
                mean_town={item: copies / games for item, copies in town if copies},
                cpu_seconds_a_game=float(tally.microseconds[row]) / games / 1e6 if games else None,
            )
        )
    return entries


def _disqualified(roster: Roster, verdict: Disqualification, shelf: _Shelf) -> Entry:
    places = shelf.add_faulted(verdict.offences)
    causes = [
        fault.message
        for game in (shelf.games[place] for place in places)
        for fault in game.faults
        if game.seating[fault.seat] == verdict.bot
    ]
    return Entry(
        verdict.bot,
        roster.descriptions[verdict.bot],
        "disqualified",
        reason=f"{verdict.rule}; first: {causes[0]}" if causes else verdict.rule,
        faults=len(verdict.offences),
        faulted_games=places,
    )


def _conditions(roster: Roster, standings: Standings, store: Store) -> Conditions:
    terms, schedule = roster.terms, standings.schedule
    fixtures = standings.fixtures or [v.offences[0].fixture for v in standings.disqualified]
    held = store.confinement(f.label for f in fixtures) or Confinement.of((), terms.limits)
    return Conditions(
        format=terms.format,
        players=terms.players,
        rules=terms.rules,
        games_per_table=schedule.games_per_table,
        tables=schedule.tables,
        sampled=schedule.sampled,
        rounds=schedule.rounds,
        rating=terms.rating,
        time_limit=held.time_limit,
        memory_limit=held.memory_limit,
        trusted=held.trusted,
        sandbox=tuple(layer for layer in LAYERS if layer in held.layers),
        version=roster.version,
        title=terms.title,
    )
