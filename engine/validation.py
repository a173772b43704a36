"""The check on a table from outside: it must be one that the rules can go on from."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.legal as legal
from mk_tourney.engine.items import ITEM_IDS
from mk_tourney.engine.table import Table


def check(table: Table) -> None:
    """Raise ValueError unless the invariants hold. Counts must be of kinds in play."""
    if not 0 <= table.active < table.setup.players:
        raise ValueError(f"active must be a seat from 0 to {table.setup.players - 1}")
    if not 1 <= table.turn <= codes.MAX_COINS:
        raise ValueError(f"turn must be from 1 to {codes.MAX_COINS}")
    _check_cards(table)
    for seat in range(table.setup.players):
        _check_town(table, seat)
    if not (_dice_fit(table) and _pause_fits(table) and _step_fits(table)):
        raise ValueError("the turn cannot be at this step with these dice, cards and landmarks")
    if table.phase != codes.DRAW and table.phase != codes.OVER and legal.drawable(table):
        raise ValueError("the market must be filled before the turn can be at this step")


def _check_cards(table: Table) -> None:
    players = table.setup.players
    if table.in_deck and not table.setup.rows:
        raise ValueError("the full market has no deck")
    kinds = table.setup.kinds
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        is_purple = kind >= codes.ORDINARY_KINDS
        copies = table.market[kind] + table.deck[kind]
        for seat in range(players):
            copies += table.cards[seat][kind]
            if is_purple and table.cards[seat][kind] > 1:
                raise ValueError(f"seat {seat} has more than one {ITEM_IDS[kind]}, a purple card")
            may_close = 0 if is_purple or not table.setup.cards_close else table.cards[seat][kind]
            if table.closed[seat][kind] > may_close:
                raise ValueError(
                    f"seat {seat} can have at most {may_close} closed {ITEM_IDS[kind]}"
                )
        exist = table.setup.supply[kind] + (players if bits.has(table.setup.starting, kind) else 0)
        if copies != exist:
            raise ValueError(
                f"towns, market and deck hold {copies} of {ITEM_IDS[kind]}; the game has {exist}"
            )


def _check_town(table: Table, seat: int) -> None:
    mine = table.owned[seat]
    if table.coins[seat] > codes.MAX_COINS or table.invested[seat] > codes.MAX_COINS:
        raise ValueError(f"seat {seat} has more than {codes.MAX_COINS} coins")
    if mine & ~(table.setup.kinds | table.setup.landmarks):
        raise ValueError(f"seat {seat} has a landmark that is not in play")
    if table.invested[seat] and not mine & table.setup.invests:
        raise ValueError(f"seat {seat} has invested without a tech_startup")
    has_won = table.phase == codes.OVER and seat == table.active
    if has_won != (table.setup.landmarks & ~mine == 0):
        raise ValueError("only the active player of a finished game has every landmark")


def _dice_fit(table: Table) -> bool:
    phase = table.phase
    rolled = table.first_die + table.second_die
    if phase == codes.ROLL or phase == codes.OVER or (phase == codes.DRAW and not table.has_built):
        return not (table.dice_count or rolled or table.total or table.rerolled)
    if not 1 <= table.dice_count <= 2:
        return False
    if phase == codes.DICE and table.waiting == codes.NONE:
        return not (rolled or table.total)
    may_add = rolled >= codes.HARBOR_FROM and phase != codes.REROLL and phase != codes.PLUS
    return (
        1 <= table.first_die <= 6
        and table.second_die <= 6
        and (table.second_die > 0) == (table.dice_count == 2)
        and (table.total == rolled or (may_add and table.total == rolled + 2))
    )


def _pause_fits(table: Table) -> bool:
    phase = table.phase
    if table.waiting == codes.NONE:
        needs_card = codes.DEMOLISH <= phase <= codes.EXHIBIT
        return not needs_card and table.reached == codes.NONE and table.repeats == 0
    if table.waiting >= codes.KINDS or table.reached >= codes.KINDS:
        return False
    exhibited = table.setup.effect[table.reached] == codes.ACTIVATE_KIND
    if not (
        bits.has(table.setup.kinds, table.waiting)
        and bits.has(table.setup.rolled[table.total], table.reached)
        and (table.waiting == table.reached or (exhibited and table.waiting < codes.ORDINARY_KINDS))
        and phase == _phase_of(table.setup.effect[table.waiting])
    ):
        return False
    if phase == codes.DEMOLISH:
        return 1 <= table.repeats <= table.count_landmarks(table.active)
    if phase == codes.GIVE:
        return 1 <= table.repeats <= table.count_cards(table.active, table.setup.ordinary)
    is_owned = phase == codes.DICE or bits.has(table.owned[table.active], table.waiting)
    return table.repeats == 1 and is_owned


def _phase_of(effect: int) -> int:
    if effect == codes.EARN_BY_ROLL:
        return codes.DICE
    if effect == codes.LOSE_LANDMARK:
        return codes.DEMOLISH
    if effect == codes.GIVE_CARD:
        return codes.GIVE
    if effect == codes.COLLECT_FROM_ONE:
        return codes.TV
    if effect == codes.SWAP_CARDS:
        return codes.SWAP
    if effect == codes.CLOSE_KIND:
        return codes.RENOVATE
    return codes.EXHIBIT if effect == codes.ACTIVATE_KIND else -1


def _step_fits(table: Table) -> bool:
    phase = table.phase
    mine = table.owned[table.active]
    if table.earned_extra_turn and not (table.has_built or phase == codes.BUILD):
        return False
    if phase == codes.DRAW:
        return legal.drawable(table) != 0
    if phase > codes.OVER or table.has_built != (phase == codes.INVEST):
        return False
    if phase == codes.OVER:
        return not table.extra_turn
    if phase == codes.INVEST:
        return mine & table.setup.invests != 0 and table.coins[table.active] > 0
    # Once income has begun, the Train Station may have been demolished.
    if phase <= codes.PLUS and table.waiting == codes.NONE and table.dice_count == 2:
        if not bits.has(mine, codes.TRAIN_STATION):
            return False
    if phase == codes.REROLL:
        return bits.has(mine, codes.RADIO_TOWER) and not table.rerolled
    if phase == codes.PLUS:
        return bits.has(mine, codes.HARBOR) and table.total >= codes.HARBOR_FROM
    return True
