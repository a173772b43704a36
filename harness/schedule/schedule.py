"""The games that a field is to play, round by round, in one fixed order."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mk_tourney.harness.formats import FORMATS
from mk_tourney.harness.formats.format import Request
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import Match, Table, secret_key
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
        results = _StoredResults(list(self._fingerprints), store)
        games, latest = self.format.plan.games_per_table, results.latest
        for paired in self.format.rounds(results):
            for table, times in (tables := Counter(paired.tables)).items():
                first = latest[table].numbers.stop if table in latest else 0
                label = label_of(table, self._fingerprints)
                latest[table] = Match(table, label, range(first, first + times * games))
            yield (matches := [latest[table] for table in tables])
            results.unread += matches


def table_key(settings: Settings, label: str) -> bytes:
    """Return the secret from which a table's seats and dice derive."""
    return secret_key(settings.seed, label, *FORMATS[settings.format].own_dice)


class _StoredResults:
    def __init__(self, names: Sequence[str], store: Store) -> None:
        self._names, self._store = names, store
        self._outcomes: Counter[tuple[tuple[str, ...], int | None]] = Counter()
        self.latest: dict[Table, Match] = {}
        self.unread: list[Match] = []

    def wins(self, table: Table) -> Mapping[str, int]:
        return self._store.wins(self.latest[table])

    def skills(self) -> tuple[Any, Any]:
        from mk_tourney.harness.ratings._rate import skills  # brings in numpy

        while self.unread:
            self._outcomes.update(self._store.outcomes(self.unread.pop()))
        return skills(self._names, self._outcomes)
