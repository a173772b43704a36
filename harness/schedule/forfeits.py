"""Counts the forfeits in one schedule, and finds the first bot that has too many.

They are counted in the order of the schedule, not of play, so the answer is the same with any
number of workers and after any interruption.
"""

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from mk_tourney.harness.formats.format import Format
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.faults import FaultKind, Forfeit
from mk_tourney.harness.records.games import Match
from mk_tourney.harness.records.text import counted
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.last_run import Disqualification

SEVERE_FAULTS_TO_DISQUALIFY = 3
MILD_FAULTS_ALLOWED_PERCENT = 5
_EARLY_FAULTS = 10
_MOST_WARNINGS = 5


class Place(NamedTuple):
    """A game's place in the schedule."""

    match: int
    number: int


class ForfeitCounter:
    """Only the `judged` bots are counted.

    The `untried` among them need not use up their allowance, which in a large field is thousands
    of games. It is enough that they forfeit most of their games so far.
    """

    def __init__(
        self, format: Format, judged: Container[str], untried: Container[str] = ()
    ) -> None:
        self._format, self._judged, self._untried = format, judged, untried
        self._matches: list[Match] = []
        self._games_before: dict[str, list[int]] = {}  # a bot's, before each match
        # In order, by bot and by whether the fault was severe.
        self._places: defaultdict[tuple[str, bool], list[Place]] = defaultdict(list)
        self._first: tuple[Place, str, bool] | None = None

    @property
    def horizon(self) -> Place | None:
        """No game after this can change who is first; one before it still may."""
        return self._first[0] if self._first else None

    def start_round(self, matches: Sequence[Match], store: Store) -> list[tuple[int, Match]]:
        """Count a round's stored forfeits, and return its matches with their indices."""
        indexed = list(enumerate(matches, len(self._matches)))
        self._matches += matches
        self._games_before.clear()
        for index, match in indexed:
            for number, bot, kind in store.forfeited_games(match):
                self.add(Place(index, number), bot, kind)
            if self._first:
                break
        return indexed

    def add(self, place: Place, bot: str, kind: FaultKind) -> None:
        if bot not in self._judged:
            return
        places = self._places[bot, kind.is_severe]
        bisect.insort(places, place)
        for at in range(bisect.bisect_left(places, place), len(places)):
            if self._is_too_many(at + 1, places[at], bot, kind.is_severe):
                found = places[at], bot, kind.is_severe
                self._first = min(self._first or found, found)
                break

    def disqualification(self) -> Disqualification | None:
        if self._first is None:
            return None
        last, bot, is_severe = self._first
        places = sorted(p for p in self._places[bot, True] + self._places[bot, False] if p <= last)
        games: dict[str, list[int]] = {}
        for index, number in places:
            games.setdefault(self._matches[index].label, []).append(number)
        so_far = f"of its first {counted(self._games_up_to(last, bot), 'game')}"
        if is_severe:
            reason = f"overran a limit or crashed in {SEVERE_FAULTS_TO_DISQUALIFY} {so_far}"
        else:
            scheduled = self._format.games_of[bot]
            reason = (
                f"forfeited {len(places):,} {so_far}, and may forfeit "
                f"{MILD_FAULTS_ALLOWED_PERCENT}% of all {scheduled:,}"
            )
        return Disqualification(bot, reason, games)

    def _is_too_many(self, count: int, last: Place, bot: str, is_severe: bool) -> bool:
        if is_severe:
            return count >= SEVERE_FAULTS_TO_DISQUALIFY
        if 100 * count > MILD_FAULTS_ALLOWED_PERCENT * self._format.games_of[bot]:
            return True
        is_early = bot in self._untried and count >= _EARLY_FAULTS
        return is_early and 2 * count > self._games_up_to(last, bot)

    def _games_up_to(self, place: Place, bot: str) -> int:
        if bot not in self._games_before:
            own = (len(match.numbers) * (bot in match.names) for match in self._matches)
            self._games_before[bot] = [0, *itertools.accumulate(own)]
        numbers = self._matches[place.match].numbers
        return self._games_before[bot][place.match] + numbers.index(place.number) + 1


class ForfeitTally:
    """The forfeits in games that no store keeps."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, Forfeit] = {}
        self._severe: Counter[str] = Counter()

    def add(self, name: str, forfeit: Forfeit, may_go_on: bool = False) -> None:
        self.counts[name] += 1
        self.first.setdefault(name, forfeit)
        self._severe[name] += forfeit.kind.is_severe
        if self._severe[name] >= SEVERE_FAULTS_TO_DISQUALIFY and not may_go_on:
            raise TourneyError(
                f"{name} overran a limit or crashed in {self._severe[name]} games, which "
                f"disqualifies it: {forfeit.message}. `mk-tourney check` shows more."
            )

    def warnings(self) -> list[str]:
        lines = [
            f"{name} forfeited {counted(games, 'game')}. The first: {self.first[name].cause}"
            for name, games in self.counts.most_common(_MOST_WARNINGS)
        ]
        more = len(self.counts) - len(lines)
        return lines + [f"{more:,} more had forfeits too."] * (more > 0)
