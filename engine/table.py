"""Everything that changes during a game, and the ways in which coins and cards move."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
from mk_tourney.engine.bits import zeros
from mk_tourney.engine.game_setup import Setup
from mk_tourney.engine.items import CAUSES
from mk_tourney.engine.payment import Payment


class Table:
    """The bare state. Nothing here checks its arguments, so compiled it is out of Python's reach.

    `owned`, `on_offer` and `in_deck` are bit masks of what the counts hold; `owned` is also
    where the landmarks are kept.
    """

    def clear(self, setup: Setup) -> None:
        """Make a new table an empty one."""
        self.setup: Setup = setup
        self.account: list[Payment] | None = None
        if not bits.COMPILED:  # C arrays are already there, and zero
            self.coins: list[int] = zeros(setup.players)
            self.invested: list[int] = zeros(setup.players)
            self.owned: list[int] = zeros(setup.players)
            self.cards: list[list[int]] = [zeros(codes.KINDS) for _ in range(setup.players)]
            self.closed: list[list[int]] = [zeros(codes.KINDS) for _ in range(setup.players)]
            self.market: list[int] = zeros(codes.KINDS)
            self.deck: list[int] = zeros(codes.KINDS)
        self.on_offer: int = 0
        self.in_deck: int = 0
        self.turn: int = 1
        self.active: int = 0
        self.extra_turn: bool = False
        self.clear_turn()

    def clear_turn(self) -> None:
        self.phase: int = codes.ROLL
        self.dice_count: int = 0
        self.first_die: int = 0
        self.second_die: int = 0
        self.total: int = 0
        self.rerolled: bool = False
        self.earned_extra_turn: bool = False
        self.has_built: bool = False
        # Paused income: the kind it has reached, the kind that waits for an answer (another one
        # only under the Exhibit Hall), and how many answers that kind still needs.
        self.reached: int = codes.NONE
        self.waiting: int = codes.NONE
        self.repeats: int = 0

    def load(self, other: "Table") -> None:
        """Become a copy of `other`, with the account off."""
        self.setup, self.account = other.setup, None
        self.coins, self.invested, self.owned = other.coins, other.invested, other.owned
        self.cards, self.closed = other.cards, other.closed
        self.market, self.deck = other.market, other.deck
        if not bits.COMPILED:  # assignment copies a C array, but shares a list
            self.coins, self.invested = list(self.coins), list(self.invested)
            self.owned = list(self.owned)
            self.cards = [list(row) for row in self.cards]
            self.closed = [list(row) for row in self.closed]
            self.market, self.deck = list(self.market), list(self.deck)
        self.on_offer, self.in_deck = other.on_offer, other.in_deck
        self.turn, self.active, self.extra_turn = other.turn, other.active, other.extra_turn
        self.phase, self.dice_count, self.total = other.phase, other.dice_count, other.total
        self.first_die, self.second_die = other.first_die, other.second_die
        self.rerolled, self.has_built = other.rerolled, other.has_built
        self.earned_extra_turn = other.earned_extra_turn
        self.reached, self.waiting, self.repeats = other.reached, other.waiting, other.repeats

    def copy(self) -> "Table":
        twin: Table = Table.__new__(Table)
        twin.load(self)
        return twin

    def earn(self, seat: int, coins: int, cause: int) -> None:
        self.coins[seat] += coins
        if self.account is not None and coins:
            self.account.append(Payment(None, seat, coins, coins, CAUSES[cause]))

    def spend(self, seat: int, owed: int, cause: int) -> None:
        coins = min(owed, self.coins[seat])
        self.coins[seat] -= coins
        if self.account is not None and owed:
            self.account.append(Payment(seat, None, coins, owed, CAUSES[cause]))

    def pay(self, payer: int, payee: int, owed: int, cause: int) -> None:
        coins = min(owed, self.coins[payer])
        self.coins[payer] -= coins
        self.coins[payee] += coins
        if self.account is not None and owed:
            self.account.append(Payment(payer, payee, coins, owed, CAUSES[cause]))

    def add_card(self, seat: int, kind: int, closed: int) -> None:
        self.cards[seat][kind] += 1
        self.closed[seat][kind] += closed
        self.owned[seat] |= bits.bit(kind)

    def remove_card(self, seat: int, kind: int, closed: int) -> None:
        self.cards[seat][kind] -= 1
        self.closed[seat][kind] -= closed
        if self.cards[seat][kind] == 0:
            self.owned[seat] &= ~bits.bit(kind)

    def put_on_offer(self, kind: int) -> None:
        self.market[kind] += 1
        self.on_offer |= bits.bit(kind)

    def stock(self, kind: int, market: int, deck: int) -> None:
        """Set the unsold copies of a kind that has none yet."""
        self.market[kind] = market
        self.deck[kind] = deck
        if market:
            self.on_offer |= bits.bit(kind)
        if deck:
            self.in_deck |= bits.bit(kind)

    def count_cards(self, seat: int, kinds: int) -> int:
        copies = 0
        kinds &= self.owned[seat]
        while kinds:
            copies += self.cards[seat][bits.lowest(kinds)]
            kinds &= kinds - 1
        return copies

    def count_landmarks(self, seat: int) -> int:
        return bits.count(self.owned[seat] & self.setup.landmarks)


def empty(setup: Setup) -> Table:
    table: Table = Table.__new__(Table)
    table.clear(setup)
    return table
