"""Rules of thumb for the decisions that cards ask for in the middle of income."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.income as income
import mk_tourney.engine.legal as legal
from mk_tourney.engine.table import Table


def answer_card(table: Table) -> int:
    """Return a legal, sensible action for the card that waits."""
    phase = table.phase
    if phase == codes.TV:
        return legal.encode(phase, _richest_opponent(table), 0, 0)
    if phase == codes.SWAP:
        return _best_swap(table)
    if phase == codes.GIVE:
        return legal.encode(phase, _least_useful_copy(table), _last_opponent(table), 0)
    if phase == codes.RENOVATE:
        return legal.encode(phase, _kind_to_close(table), 0, 0)
    if phase == codes.EXHIBIT:
        return legal.encode(phase, _kind_to_exhibit(table), 0, 0)
    return legal.nth(table, 0)  # the cheapest landmark to demolish


def _worth(table: Table, seat: int, kind: int) -> int:
    """Return roughly what one copy would bring a seat in 36 rounds, plus its price."""
    effect = table.setup.effect[kind]
    colour = table.setup.colour[kind]
    if effect == codes.LOSE_LANDMARK or effect == codes.GIVE_CARD:
        return -table.setup.figure[kind]
    odds = 0
    for roller in range(table.setup.players):
        if colour == codes.BLUE or (roller == seat) == (colour == codes.GREEN):
            has_station = bits.has(table.owned[roller], codes.TRAIN_STATION)
            odds += (
                table.setup.two_dice_odds[kind] if has_station else table.setup.one_die_odds[kind]
            )
    if effect == codes.REPAY:
        return -odds * table.setup.figure[kind]
    return odds * _coins_a_copy(table, seat, kind) + table.setup.cost[kind]


def _coins_a_copy(table: Table, seat: int, kind: int) -> int:
    average_roll = 7 if table.setup.effect[kind] == codes.EARN_BY_ROLL else 1
    return income.payout(table, seat, kind) * average_roll


def _richest_opponent(table: Table) -> int:
    best = (table.active + 1) % table.setup.players
    for seat in range(table.setup.players):
        if seat != table.active and table.coins[seat] > table.coins[best]:
            best = seat
    return best


def _last_opponent(table: Table) -> int:
    """Return the opponent with the fewest landmarks, to whom a gift is the least danger."""
    last = (table.active + 1) % table.setup.players
    for seat in range(table.setup.players):
        if seat != table.active and table.count_landmarks(seat) < table.count_landmarks(last):
            last = seat
    return last


def _least_useful_copy(table: Table) -> int:
    copies = legal.copies(table, table.active)
    worst = bits.lowest(copies)
    while copies:
        copy = bits.lowest(copies)
        copies &= copies - 1
        if _worth(table, table.active, copy >> 1) <= _worth(table, table.active, worst >> 1):
            worst = copy
    return worst


def _best_swap(table: Table) -> int:
    best = legal.nth(table, legal.count(table) - 1)  # "swap none" wherever that is legal
    if not legal.copies(table, table.active):
        return best
    given = _least_useful_copy(table)
    best_worth = _worth(table, table.active, given >> 1) if table.setup.swap_optional else -1000
    for seat in range(table.setup.players):
        copies = legal.copies(table, seat) if seat != table.active else 0
        while copies:
            copy = bits.lowest(copies)
            copies &= copies - 1
            worth = _worth(table, table.active, copy >> 1)
            if worth > best_worth:
                best, best_worth = legal.encode(codes.SWAP, given, seat, copy), worth
    return best


def _kind_to_close(table: Table) -> int:
    kinds = table.setup.ordinary
    best, best_margin = bits.lowest(kinds), -1000
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        margin = 0
        for seat in range(table.setup.players):
            closing = table.cards[seat][kind] - table.closed[seat][kind]
            margin += -2 * closing if seat == table.active else closing
        if margin > best_margin:
            best, best_margin = kind, margin
    return best


def _kind_to_exhibit(table: Table) -> int:
    """Return the kind that pays most, if it pays more than the Exhibit Hall costs."""
    roller = table.active
    kinds = table.owned[roller] & table.setup.ordinary
    best, best_coins = codes.NONE, table.setup.cost[table.waiting]
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        effect = table.setup.effect[kind]
        if effect == codes.EARN or effect == codes.EARN_BY_ROLL:
            acting = table.cards[roller][kind] - table.closed[roller][kind]
            coins = acting * _coins_a_copy(table, roller, kind)
            if coins > best_coins:
                best, best_coins = kind, coins
    return best
