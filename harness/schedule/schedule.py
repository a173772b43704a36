"""The games that a field is to play, round by round, in one fixed order."""

from collections.abc import Iterator, Mapping

from mk_tourney.harness.formats import FORMATS
from mk_tourney.harness.formats.format import Request
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import Match, Table
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.labels import label_of


class Schedule:
    """`fingerprints` are those of the field, by name."""

    def __init__(self, settings: Settings, fingerprints: Mapping[str, str]) -> None:
        self._fingerprints = fingerprints
        request = Request(*(getattr(settings, name) for name in Request._fields))
        try:
            self.format = FORMATS[settings.format](list(fingerprints), request, settings.seed)
        except ValueError as error:
            raise UsageError(f"{str(error).rstrip('.')}.") from None

    def rounds(self, store: Store) -> Iterator[list[Match]]:
        """Yield each round's matches. The next may be paired from their stored results."""
        games = self.format.plan.games_per_table
        latest: dict[Table, Match] = {}
        for paired in self.format.rounds(lambda table: store.wins(latest[table])):
            for table in paired.tables:
                first = latest[table].numbers.stop if table in latest else 0
                label = label_of(table, self._fingerprints)
                latest[table] = Match(table, label, range(first, first + games))
            yield [latest[table] for table in paired.tables]
