"""Which actions the rules allow now. `count`, `nth` and `allows` describe one and the same list."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
from mk_tourney.engine.table import Table

_ONE_DIE = sum([1 << die for die in (1, 2, 3, 4, 5, 6)])
_TWO_DICE = _ONE_DIE * sum([1 << 7 * die for die in (1, 2, 3, 4, 5, 6)])


def encode(verb: int, first: int, seat: int, second: int) -> int:
    return (
        verb | first << codes.FIRST_SHIFT | seat << codes.SEAT_SHIFT | second << codes.SECOND_SHIFT
    )


def arguments(table: Table) -> int:
    """Return the set of legal first arguments. For a gift or a swap, more must follow."""
    phase = table.phase
    mine = table.owned[table.active]
    none = bits.bit(codes.NONE)
    if phase == codes.BUILD:
        return buildable(table) | none
    if phase == codes.DICE:
        return _TWO_DICE if rolls_two_dice(table) else _ONE_DIE
    if phase == codes.ROLL:
        return _dice_counts(table)
    if phase == codes.REROLL:  # 0 keeps the roll
        same = table.setup.reroll_same_dice
        return 1 | (bits.bit(table.dice_count) if same else _dice_counts(table))
    if phase == codes.DRAW:
        return drawable(table)
    if phase == codes.PLUS:
        return bits.bit(0) | bits.bit(2)
    if phase == codes.INVEST:
        return bits.bit(0) | bits.bit(1)
    if phase == codes.TV:
        return (bits.bit(table.setup.players) - 1) & ~bits.bit(table.active)
    if phase == codes.DEMOLISH:
        return mine & table.setup.landmarks
    if phase == codes.RENOVATE:
        return table.setup.ordinary
    if phase == codes.EXHIBIT:
        return mine & table.setup.ordinary | none
    if phase == codes.OVER:
        return 0
    return copies(table, table.active)


def rolls_two_dice(table: Table) -> bool:
    return table.dice_count == 2 or table.waiting != codes.NONE


def buildable(table: Table) -> int:
    """Return the items that the roller can pay for and may build."""
    mine = table.owned[table.active]
    for_sale = table.on_offer & ~(mine & table.setup.purple) | table.setup.landmarks & ~mine
    coins = table.coins[table.active]
    return for_sale & table.setup.affordable[coins if coins < codes.MAX_COST else codes.MAX_COST]


def drawable(table: Table) -> int:
    """Return the kinds in the deck of the first row that is short of piles, if any is."""
    for row in range(table.setup.rows):
        kinds = table.setup.row_kinds[row]
        if (
            kinds & table.in_deck
            and bits.count(kinds & table.on_offer) < table.setup.row_piles[row]
        ):
            return kinds & table.in_deck
    return 0


def copies(table: Table, seat: int) -> int:
    """Return the set of copies (2 * kind + closed) that can leave a town."""
    movable = 0
    kinds = table.owned[seat] & table.setup.ordinary
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        if table.cards[seat][kind] > table.closed[seat][kind]:
            movable |= bits.bit(2 * kind)
        if table.closed[seat][kind]:
            movable |= bits.bit(2 * kind + 1)
    return movable


def count(table: Table) -> int:
    firsts = bits.count(arguments(table))
    if table.phase == codes.GIVE:
        return firsts * (table.setup.players - 1)
    if table.phase == codes.SWAP:
        swaps = firsts * _opponents_copies(table)
        return swaps + (1 if swaps == 0 or table.setup.swap_optional else 0)
    return firsts


def nth(table: Table, index: int) -> int:
    """Return the legal action at an index below `count`."""
    firsts = arguments(table)
    if table.phase == codes.GIVE:
        opponents = table.setup.players - 1
        seat = index % opponents
        seat += 1 if seat >= table.active else 0
        return encode(codes.GIVE, bits.nth(firsts, index // opponents), seat, 0)
    if table.phase == codes.SWAP:
        return _nth_swap(table, firsts, index)
    return encode(table.phase, bits.nth(firsts, index), 0, 0)


def allows(table: Table, action: int) -> bool:
    if action < 0 or action & codes.VERB_MASK != table.phase:
        return False
    first = action >> codes.FIRST_SHIFT & codes.ARGUMENT_MASK
    seat = action >> codes.SEAT_SHIFT & codes.SEAT_MASK
    second = action >> codes.SECOND_SHIFT
    if action == encode(codes.SWAP, codes.NONE, 0, 0):
        return nth(table, count(table) - 1) == action
    if not bits.has(arguments(table), first):
        return False
    if table.phase != codes.GIVE and table.phase != codes.SWAP:
        return seat == 0 and second == 0
    if seat >= table.setup.players or seat == table.active:
        return False
    if table.phase == codes.GIVE:
        return second == 0
    return second <= codes.ARGUMENT_MASK and bits.has(copies(table, seat), second)


def _dice_counts(table: Table) -> int:
    has_station = bits.has(table.owned[table.active], codes.TRAIN_STATION)
    return bits.bit(1) | (bits.bit(2) if has_station else 0)


def _opponents_copies(table: Table) -> int:
    total = 0
    for seat in range(table.setup.players):
        if seat != table.active:
            total += bits.count(copies(table, seat))
    return total


def _nth_swap(table: Table, mine: int, index: int) -> int:
    offers = bits.count(mine)
    for seat in range(table.setup.players):
        if seat == table.active:
            continue
        theirs = copies(table, seat)
        if index < offers * bits.count(theirs):
            given = bits.nth(mine, index % offers)
            return encode(codes.SWAP, given, seat, bits.nth(theirs, index // offers))
        index -= offers * bits.count(theirs)
    return encode(codes.SWAP, codes.NONE, 0, 0)
