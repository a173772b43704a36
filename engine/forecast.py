"""Expected income. Each roll is tried on a scratch table, so every card counts as it really acts.

Sums are whole numbers, in 36ths of a coin or less, so that both builds agree to the last bit.
"""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.heuristics as heuristics
import mk_tourney.engine.income as income
import mk_tourney.engine.legal as legal
from mk_tourney.engine.bits import zeros
from mk_tourney.engine.table import Table

# In a typical round a player can pay most claims, but not any claim.
_TYPICAL_COINS = 10


class Forecast:
    """What each total would bring each seat, for one roller."""

    def prepare(self, table: Table) -> None:
        self.table: Table = table
        self.scratch: Table = Table.__new__(Table)
        if not bits.COMPILED:
            self.gains: list[list[int]] = [zeros(codes.MAX_SEATS) for _ in range(15)]
        self.look_at(table.active)

    def look_at(self, roller: int) -> None:
        self.roller: int = roller
        self.known_totals: int = 0

    def gain(self, total: int, seat: int) -> int:
        """Return the coins that a seat nets when income runs with this total."""
        if not bits.has(self.known_totals, total):
            self.known_totals |= bits.bit(total)
            self._try_total(total)
        return self.gains[total][seat]

    def best_total(self, rolled: int) -> int:
        """Return the total that the roller would make of a roll, given the Harbor."""
        may_add = bits.has(self.table.owned[self.roller], codes.HARBOR)
        if may_add and codes.HARBOR_FROM <= rolled <= 12:
            if self.gain(rolled + 2, self.roller) > self.gain(rolled, self.roller):
                return rolled + 2
        return rolled

    def roll(self, dice: int, seat: int) -> int:
        """Return 36 times what a seat expects from one roll."""
        expected = 0
        for rolled in range(dice, 6 * dice + 1):
            expected += _odds(dice, rolled) * self.gain(self.best_total(rolled), seat)
        return expected

    def best_dice(self) -> int:
        if not bits.has(self.table.owned[self.roller], codes.TRAIN_STATION):
            return 1
        return 2 if self.roll(2, self.roller) > self.roll(1, self.roller) else 1

    def whole_turn(self, seat: int) -> int:
        """Return 7776 times what a seat expects from a turn, with re-roll and extra turn."""
        dice = self.best_dice()
        landmarks = self.table.owned[self.roller]
        average = self.roll(dice, seat)
        expected = 36 * average
        if bits.has(landmarks, codes.RADIO_TOWER):
            rollers_average = self.roll(dice, self.roller)
            for rolled in range(dice, 6 * dice + 1):
                total = self.best_total(rolled)
                if 36 * self.gain(total, self.roller) < rollers_average:
                    expected += _odds(dice, rolled) * (average - 36 * self.gain(total, seat))
        return expected * (7 if dice == 2 and bits.has(landmarks, codes.AMUSEMENT_PARK) else 6)

    def _try_total(self, total: int) -> None:
        players = self.table.setup.players
        for seat in range(players):
            self.gains[total][seat] = 0
        if not income.activated(self.table, self.roller, total):
            return
        scratch = self.scratch
        scratch.load(self.table)
        scratch.active = self.roller
        scratch.total = total
        is_done = income.start(scratch)
        while not is_done:
            if scratch.phase == codes.SWAP or scratch.phase == codes.EXHIBIT:
                is_done = income.resume(scratch)  # these trade cards, and are not income
            elif scratch.phase == codes.DICE:
                is_done = income.answer(scratch, legal.encode(codes.DICE, 1 + 7 * 6, 0, 0))
            else:
                action = heuristics.answer_card(scratch)
                self.gains[total][self.roller] -= _price_of_loss(scratch, action)
                is_done = income.answer(scratch, action)
        for seat in range(players):
            self.gains[total][seat] += scratch.coins[seat] - self.table.coins[seat]


def of(table: Table) -> Forecast:
    """Return the forecast for the active player's roll, with everybody's coins as they are."""
    forecast: Forecast = Forecast.__new__(Forecast)
    forecast.prepare(table)
    return forecast


def per_round(table: Table, seat: int, adding: int) -> float:
    """Return the coins that a seat expects from one turn of each player, with one more item."""
    typical = table.copy()
    for player in range(table.setup.players):
        typical.coins[player] = _TYPICAL_COINS
    if adding < codes.ORDINARY_KINDS or (
        adding < codes.KINDS and not bits.has(table.owned[seat], adding)
    ):
        typical.add_card(seat, adding, 0)
    elif adding != codes.NONE:
        typical.owned[seat] |= bits.bit(adding)
    forecast = of(typical)
    expected = 0
    for roller in range(table.setup.players):
        forecast.look_at(roller)
        expected += forecast.whole_turn(seat)
    return expected / 7776.0


def _odds(dice: int, rolled: int) -> int:
    return 6 if dice == 1 else rolled - 1 if rolled <= 7 else 13 - rolled


def _price_of_loss(table: Table, action: int) -> int:
    first = action >> codes.FIRST_SHIFT & codes.ARGUMENT_MASK
    if table.phase == codes.DEMOLISH:
        return table.setup.cost[first]
    return table.setup.cost[first >> 1] if table.phase == codes.GIVE else 0
