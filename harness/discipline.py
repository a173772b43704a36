"""When faults disqualify a bot.

Faults are counted in the order of the schedule, not of play, so the verdict is the same with any
number of workers and after any interruption.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mk_tourney.harness.play.work import MILD_FAULTS
from mk_tourney.harness.schedule import Fixture
from mk_tourney.harness.store import Strike

SEVERE_FAULTS_TO_DISQUALIFY = 3
MILD_FAULTS_ALLOWED_PERCENT = 5


class Place(NamedTuple):
    """A game's place in the schedule."""

    fixture: int
    number: int


class Offence(NamedTuple):
    place: Place
    fixture: Fixture
    strike: Strike


@dataclass(frozen=True)
class Disqualification:
    bot: str
    rule: str  # the one that it broke
    offences: tuple[Offence, ...]  # its own, up to the one that was too many

    def involves(self, other: str) -> bool:
        return any(other in offence.fixture.names for offence in self.offences)


class Record:
    """The faults known so far in one schedule."""

    def __init__(self, scheduled_games: Mapping[str, int]) -> None:
        self._scheduled_games = scheduled_games
        self._offences: list[Offence] = []
        self._mild: Counter[str] = Counter()
        self._severe: Counter[str] = Counter()
        self.verdict: Disqualification | None = None

    @property
    def horizon(self) -> Place | None:
        """No game after this can change the verdict; one before it still may."""
        return self.verdict.offences[-1].place if self.verdict else None

    def add(self, index: int, fixture: Fixture, strikes: Iterable[Strike]) -> None:
        """Note the strikes that fall within the fixture at this index of the schedule."""
        new = [strike for strike in strikes if strike.number in fixture.numbers]
        self._offences += [Offence(Place(index, strike.number), fixture, strike) for strike in new]
        # Totals are cheap to keep, and only past a limit is the order worth working out.
        if any([self._count(strike, self._mild, self._severe) for strike in new]):  # noqa: C419
            self.verdict = self._first_disqualification()

    def offences_by_bot(self) -> dict[str, list[Offence]]:
        by_bot: dict[str, list[Offence]] = {}
        for offence in sorted(self._offences):
            by_bot.setdefault(offence.strike.bot, []).append(offence)
        return by_bot

    def _first_disqualification(self) -> Disqualification | None:
        self._offences.sort()
        mild: Counter[str] = Counter()
        severe: Counter[str] = Counter()
        for index, (_, _, strike) in enumerate(self._offences):
            if rule := self._count(strike, mild, severe):
                own = [
                    past for past in self._offences[: index + 1] if past.strike.bot == strike.bot
                ]
                return Disqualification(strike.bot, rule, tuple(own))
        return None

    def _count(self, strike: Strike, mild: Counter[str], severe: Counter[str]) -> str | None:
        """Count a strike, and return the rule that it breaks, if any."""
        if strike.kind not in MILD_FAULTS:
            severe[strike.bot] += 1
            if severe[strike.bot] >= SEVERE_FAULTS_TO_DISQUALIFY:
                return f"overran a limit or crashed in {SEVERE_FAULTS_TO_DISQUALIFY} games"
            return None
        mild[strike.bot] += 1
        games = self._scheduled_games[strike.bot]
        if 100 * mild[strike.bot] > MILD_FAULTS_ALLOWED_PERCENT * games:
            return f"forfeited more than {MILD_FAULTS_ALLOWED_PERCENT}% of its {games:,} games"
        return None
