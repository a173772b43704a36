"""Adds up the stored games that count, in chunks, so that memory does not grow with them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from mk_tourney.engine import Rules
from mk_tourney.engine.items import ITEM_IDS, in_play
from mk_tourney.harness import store_file
from mk_tourney.harness.schedule import Fixture
from mk_tourney.harness.store import Store

_CHUNK = 10_000


class Tally:
    """The arrays have a row for each of `names`."""

    def __init__(
        self, store: Store, fixtures: Iterable[Fixture], names: Sequence[str], rules: Rules
    ) -> None:
        self.items = in_play(ITEM_IDS, rules.expansions)
        self.outcomes: Counter[tuple[tuple[str, ...], int | None]] = Counter()
        self.games, self.turns, self.microseconds = np.zeros((3, len(names)))
        self.towns = np.zeros((len(names), len(self.items)))
        self._layout = np.dtype([("cpu", "<u4"), ("town", "u1", len(self.items))])
        self._turns: list[int] = []
        self._details: list[bytes] = []
        self._tables: list[list[int]] = []
        self._lengths: list[int] = []
        index = {name: row for row, name in enumerate(names)}
        try:
            for table, label, numbers in fixtures:
                for chunk in store.rows(label, numbers):
                    self._gather(table, [index[name] for name in table], chunk)
            self._add_up()
        except (ValueError, IndexError, TypeError):
            raise store_file.damaged(store.file, "a game's row makes no sense") from None

    def _gather(
        self, table: Sequence[str], rows: list[int], chunk: list[tuple[str, int, int, bytes]]
    ) -> None:
        seatings, winners, turns, details = zip(*chunk, strict=True)
        for (seating, winner), games in Counter(zip(seatings, winners, strict=True)).items():
            if len(seating) != len(table) or winner not in (None, *range(len(table))):
                raise ValueError(seating, winner)
            self.outcomes[tuple([table[int(bot)] for bot in seating]), winner] += games
        self._turns += turns
        self._details += details
        self._tables.append(rows)
        self._lengths.append(len(chunk))
        if len(self._turns) >= _CHUNK:
            self._add_up()

    def _add_up(self) -> None:
        if not self._tables:
            return
        bots = np.array(self._tables)
        details = np.frombuffer(b"".join(self._details), self._layout)
        details = details.reshape(len(self._turns), bots.shape[1])
        starts = np.cumsum([0, *self._lengths[:-1]])
        np.add.at(self.games, bots, np.array(self._lengths)[:, None])
        np.add.at(self.turns, bots, np.add.reduceat(self._turns, starts)[:, None])
        np.add.at(self.microseconds, bots, np.add.reduceat(details["cpu"], starts, dtype=float))
        np.add.at(self.towns, bots, np.add.reduceat(details["town"], starts, dtype=float))
        self._turns, self._details, self._tables, self._lengths = [], [], [], []
