"""How a shopping list is followed, in the form that compiled playouts can run."""

import mk_tourney.engine.advice as advice
import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.forecast as forecast
import mk_tourney.engine.legal as legal
from mk_tourney.engine.bits import zeros
from mk_tourney.engine.table import Table

MAX_ENTRIES = 64
# A stand-in must earn its price back within about this many rounds.
_PAYBACK_ROUNDS = 12.0


class BuyOrder:
    """Items in order, each with the number of copies to own."""

    def clear(self) -> None:
        self.length: int = 0
        self.listed: int = 0
        if not bits.COMPILED:
            self.items: list[int] = zeros(MAX_ENTRIES)
            self.copies: list[int] = zeros(MAX_ENTRIES)
            self.most: list[int] = zeros(codes.ITEMS)

    def add(self, item: int, copies: int) -> None:
        copies = copies if item < codes.ORDINARY_KINDS else min(copies, 1)
        self.items[self.length] = item
        self.copies[self.length] = copies
        self.most[item] = max(self.most[item], copies)
        self.listed |= bits.bit(item)
        self.length += 1

    def choose(self, table: Table) -> int:
        """Return the item that the active player should build now, or NONE."""
        buildable = legal.buildable(table)
        to_win = table.setup.landmarks & ~table.owned[table.active]
        if bits.count(to_win) == 1 and buildable & to_win:
            return bits.lowest(to_win)
        for index in range(self.length):
            item = self.items[index]
            if bits.has(buildable, item) and (
                item >= codes.KINDS or table.cards[table.active][item] < self.copies[index]
            ):
                return item
        # A second die is of no use to a town that was not planned for it.
        landmarks = buildable & to_win & ~bits.bit(codes.TRAIN_STATION)
        if landmarks:
            return advice.dearest(landmarks)
        if self._stand_ins_due(table) > 0:
            return _best_earner(table, buildable & table.setup.kinds & ~self.listed)
        return codes.NONE

    def _stand_ins_due(self, table: Table) -> int:
        """Count the wanted copies that the market does not show, less the stand-ins built."""
        due = 0
        missing = self.listed & table.setup.kinds & ~table.on_offer
        while missing:
            kind = bits.lowest(missing)
            missing &= missing - 1
            due += max(0, self.most[kind] - table.cards[table.active][kind])
        if due == 0:
            return 0
        unlisted = table.setup.kinds & ~self.listed
        dealt = bits.count(unlisted & table.setup.starting)
        return due - (table.count_cards(table.active, unlisted) - dealt)


def _best_earner(table: Table, kinds: int) -> int:
    if not kinds:
        return codes.NONE
    now = forecast.per_round(table, table.active, codes.NONE)
    best, best_profit = codes.NONE, 0.0
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        gain = forecast.per_round(table, table.active, kind) - now
        profit = gain * _PAYBACK_ROUNDS - table.setup.cost[kind]
        if gain > 0 and profit > best_profit and table.setup.effect[kind] != codes.LOSE_LANDMARK:
            best, best_profit = kind, profit
    return best
