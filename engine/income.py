"""The income step: the cards act in order, pausing wherever one needs a decision or a roll.

`start` and `answer` return True once income is over, and False with `table.phase` set to what
it waits for.
"""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
from mk_tourney.engine.table import Table


def start(table: Table) -> bool:
    return _go_through(table, activated(table, table.active, table.total))


def answer(table: Table, action: int) -> bool:
    """Finish the effect that waits with a legal action, and go on."""
    return _finish_effect(table, action) and resume(table)


def resume(table: Table) -> bool:
    """Go on with the kinds after the one that paused."""
    later = ~(bits.bit(table.reached + 1) - 1)
    return _go_through(table, activated(table, table.active, table.total) & later)


def activated(table: Table, roller: int, total: int) -> int:
    """Return the kinds that may have something to do on this roll."""
    anyones = 0
    for seat in range(table.setup.players):
        anyones |= table.owned[seat]
    return table.setup.rolled[total] & (table.owned[roller] | anyones & table.setup.for_everyone)


def payout(table: Table, owner: int, kind: int) -> int:
    """Return the coin figure of one open copy, with its conditions, counting and Mall bonus."""
    if not _conditions_hold(table, owner, kind):
        return 0
    coins = table.setup.figure[kind]
    if bits.has(table.setup.mall_bonus, kind) and bits.has(table.owned[owner], codes.SHOPPING_MALL):
        coins += 1
    counted = table.setup.counted[kind]
    if not counted:
        return coins
    if not bits.has(table.setup.counts_all_towns, kind):
        return coins * table.count_cards(owner, counted)
    copies = 0
    for seat in range(table.setup.players):
        copies += table.count_cards(seat, counted)
    return coins * copies


def _conditions_hold(table: Table, owner: int, kind: int) -> bool:
    if bits.has(table.setup.needs_harbor, kind) and not bits.has(table.owned[owner], codes.HARBOR):
        return False
    return not bits.has(table.setup.needs_landmarks, kind) or (
        table.count_landmarks(owner) < table.setup.owner_landmarks_under[kind]
        and table.count_landmarks(table.active) >= table.setup.roller_landmarks_from[kind]
    )


def _go_through(table: Table, kinds: int) -> bool:
    while kinds:
        table.reached = bits.lowest(kinds)
        kinds &= kinds - 1
        if not _activate(table, table.reached):
            return False
    table.reached = codes.NONE
    table.waiting = codes.NONE
    table.repeats = 0
    return True


def _activate(table: Table, kind: int) -> bool:
    colour = table.setup.colour[kind]
    if colour == codes.RED:
        _charge_roller(table, kind)
        return True
    if colour == codes.PURPLE:
        return _use_purple(table, kind)
    if colour == codes.GREEN:
        return _use_green(table, kind)
    if table.setup.effect[kind] == codes.EARN_BY_ROLL and _anyone_earns(table, kind):
        return _pause(table, kind, codes.DICE, 1)
    _pay_blue(table, kind, 1)
    return True


def _pause(table: Table, kind: int, phase: int, repeats: int) -> bool:
    table.waiting = kind
    table.phase = phase
    table.repeats = repeats
    return False


def _acts_for(table: Table, seat: int, kind: int) -> bool:
    """Blue and red cards concern every town, unless the Exhibit Hall activated them."""
    return bits.has(table.owned[seat], kind) and (kind == table.reached or seat == table.active)


def _wake(table: Table, seat: int, kind: int) -> int:
    """Reopen the closed copies, and return the number of open ones, which act."""
    acting = table.cards[seat][kind] - table.closed[seat][kind]
    table.closed[seat][kind] = acting if bits.has(table.setup.closes, kind) else 0
    return acting


def _charge_roller(table: Table, kind: int) -> None:
    roller = table.active
    if kind != table.reached:  # exhibited: nobody to take from
        _wake(table, roller, kind)
        return
    # No two red kinds share a roll, so this kind is each opponent's whole claim.
    owner = roller
    for _ in range(table.setup.players - 1):
        owner = (owner + table.setup.collect_step) % table.setup.players
        copies = _wake(table, owner, kind)
        if copies == 0:
            continue
        if table.setup.effect[kind] == codes.CHARGE:
            table.pay(roller, owner, copies * payout(table, owner, kind), kind)
        elif _conditions_hold(table, owner, kind):
            table.pay(roller, owner, table.coins[roller], kind)


def _anyone_earns(table: Table, kind: int) -> bool:
    for seat in range(table.setup.players):
        is_open = table.cards[seat][kind] > table.closed[seat][kind]
        if is_open and _acts_for(table, seat, kind) and payout(table, seat, kind):
            return True
    return False


def _pay_blue(table: Table, kind: int, times: int) -> None:
    for seat in range(table.setup.players):
        if _acts_for(table, seat, kind):
            table.earn(seat, _wake(table, seat, kind) * payout(table, seat, kind) * times, kind)


def _use_green(table: Table, kind: int) -> bool:
    roller = table.active
    effect = table.setup.effect[kind]
    copies = _wake(table, roller, kind)
    if effect == codes.EARN:
        table.earn(roller, copies * payout(table, roller, kind), kind)
    elif effect == codes.REPAY:
        table.spend(roller, copies * table.setup.figure[kind], kind)
    elif effect == codes.GIVE_CARD and copies:
        return _pause(table, kind, codes.GIVE, copies)
    elif effect == codes.LOSE_LANDMARK and copies and table.count_landmarks(roller):
        return _pause(table, kind, codes.DEMOLISH, min(copies, table.count_landmarks(roller)))
    return True


def _use_purple(table: Table, kind: int) -> bool:
    effect = table.setup.effect[kind]
    if effect == codes.COLLECT_FROM_ONE:
        return _pause(table, kind, codes.TV, 1)
    if effect == codes.SWAP_CARDS:
        return _pause(table, kind, codes.SWAP, 1)
    if effect == codes.CLOSE_KIND:
        return _pause(table, kind, codes.RENOVATE, 1)
    if effect == codes.ACTIVATE_KIND:
        return _pause(table, kind, codes.EXHIBIT, 1)
    if effect == codes.SHARE_OUT:
        _share_out(table, kind)
        return True
    for seat in range(table.setup.players):
        if seat != table.active:
            table.pay(seat, table.active, _claim(table, seat, kind), kind)
    return True


def _claim(table: Table, payer: int, kind: int) -> int:
    """Return what a purple card that collects from every opponent asks of this one."""
    effect = table.setup.effect[kind]
    figure = table.setup.figure[kind]
    if effect == codes.COLLECT_INVESTED:
        return table.invested[table.active]
    if effect == codes.COLLECT_HALF:
        return table.coins[payer] // 2 if table.coins[payer] >= figure else 0
    if table.setup.counted[kind]:
        return figure * table.count_cards(payer, table.setup.counted[kind])
    return figure


def _share_out(table: Table, kind: int) -> None:
    players = table.setup.players
    pot = 0
    for seat in range(players):
        pot += table.coins[seat]
    share = (pot + players - 1) // players
    for seat in range(players):
        for donor in range(players):
            owed = min(share - table.coins[seat], table.coins[donor] - share)
            if owed > 0:
                table.pay(donor, seat, owed, kind)
        if table.coins[seat] < share:
            table.earn(seat, share - table.coins[seat], kind)


def _finish_effect(table: Table, action: int) -> bool:
    kind = table.waiting
    roller = table.active
    phase = table.phase
    first = action >> codes.FIRST_SHIFT & codes.ARGUMENT_MASK
    other = action >> codes.SEAT_SHIFT & codes.SEAT_MASK
    table.repeats -= 1
    if first == codes.NONE:
        return True
    if phase == codes.DICE:
        _pay_blue(table, kind, first % 7 + first // 7)
    elif phase == codes.TV:
        table.pay(first, roller, table.setup.figure[kind], kind)
    elif phase == codes.DEMOLISH:
        table.owned[roller] &= ~bits.bit(first)
        table.earn(roller, table.setup.figure[kind], kind)
    elif phase == codes.GIVE:
        _hand_over(table, roller, other, first)
        table.earn(roller, table.setup.figure[kind], kind)
    elif phase == codes.SWAP:
        _hand_over(table, roller, other, first)
        _hand_over(table, other, roller, action >> codes.SECOND_SHIFT)
    elif phase == codes.RENOVATE:
        _close_everywhere(table, first)
    else:
        table.remove_card(roller, kind, 0)
        table.put_on_offer(kind)
        return _activate(table, first)
    return table.repeats == 0


def _hand_over(table: Table, giver: int, receiver: int, copy: int) -> None:
    table.remove_card(giver, copy >> 1, copy & 1)
    table.add_card(receiver, copy >> 1, copy & 1)


def _close_everywhere(table: Table, kind: int) -> None:
    fee = table.setup.figure[table.waiting]
    for seat in range(table.setup.players):
        if seat != table.active:
            closing = table.cards[seat][kind] - table.closed[seat][kind]
            table.pay(seat, table.active, closing * fee, table.waiting)
        table.closed[seat][kind] = table.cards[seat][kind]
