"""The games that a field is to play, stage by stage, in one fixed order."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mk_tourney.harness.errors import UsageError
from mk_tourney.harness.formats import Table
from mk_tourney.harness.formats.round_robin import plan_round_robin
from mk_tourney.harness.formats.swiss import Round, default_rounds, pair_round, swiss_games
from mk_tourney.harness.settings import Terms
from mk_tourney.harness.store import Store

MAX_TABLES = 1_000_000


class Fixture(NamedTuple):
    """A run of games at one table. When a table meets again, its numbers go on."""

    names: Table
    label: str  # the names with their fingerprints
    numbers: range


class Schedule:
    """`field` maps each bot's name to its fingerprint."""

    def __init__(self, terms: Terms, field: Mapping[str, str], seed: str) -> None:
        self._terms = terms
        self._field = field
        self._seed = seed
        self.swiss_rounds: list[Round] = []  # those paired so far
        self.rounds: int | None = None
        self.sampled = False
        self.possible_tables = math.comb(len(field), terms.players)
        try:
            if terms.format == "swiss":
                self._plan_swiss()
            else:
                self._plan_round_robin()
        except ValueError as error:
            raise UsageError(f"{str(error).rstrip('.')}.") from None

    @property
    def games(self) -> int:
        return self.tables * self.games_per_table

    def stages(self, store: Store) -> Iterator[list[Fixture]]:
        """Yield the stages. A Swiss round is paired from the stored results of those before it."""
        if self.rounds is None:
            numbers = range(self.games_per_table)
            yield [Fixture(table, self._label(table), numbers) for table in self._tables]
            return
        meetings: Counter[Table] = Counter()
        wins: Counter[str] = Counter()
        games: Counter[str] = Counter()
        for _ in range(self.rounds):
            share = {name: wins[name] / games[name] for name in games}
            names, seats = list(self._field), self._terms.players
            self.swiss_rounds.append(pair_round(names, seats, self.swiss_rounds, share, self._seed))
            stage = []
            for table in self.swiss_rounds[-1].tables:
                first = meetings[table] * self.games_per_table
                numbers = range(first, first + self.games_per_table)
                stage.append(Fixture(table, self._label(table), numbers))
                meetings[table] += 1
            yield stage
            for fixture in stage:
                games.update(dict.fromkeys(fixture.names, len(fixture.numbers)))
                for bot, won in store.wins(fixture.label, fixture.numbers).items():
                    wins[fixture.names[bot]] += won

    def _plan_round_robin(self) -> None:
        terms = self._terms
        affordable = terms.max_games // max(terms.games or 0, terms.players)
        if min(self.possible_tables, affordable) > MAX_TABLES:
            raise ValueError(
                f"that is more than the limit of {MAX_TABLES:,} tables: "
                "lower --max-games, or raise --games"
            )
        plan = plan_round_robin(
            list(self._field), terms.players, terms.games, terms.max_games, self._seed
        )
        self._tables, self.games_per_table, self.sampled = plan.tables, plan.games, plan.sampled
        self.tables = len(plan.tables)
        tables_of = Counter(name for table in plan.tables for name in table)
        self.games_of = {name: tables_of[name] * plan.games for name in self._field}

    def _plan_swiss(self) -> None:
        terms, size = self._terms, len(self._field)
        self.rounds = terms.rounds or default_rounds(size)
        self.games_per_table = swiss_games(
            size, terms.players, self.rounds, terms.games, terms.max_games
        )
        self.tables = self.rounds * (size // terms.players)
        self.games_of = dict.fromkeys(self._field, self.rounds * self.games_per_table)

    def _label(self, table: Table) -> str:
        return " ".join([f"{name}:{self._field[name]}" for name in table])
