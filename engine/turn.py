"""The steps of a turn: what each legal action does, and what the table waits for next."""

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.income as income
import mk_tourney.engine.legal as legal
import mk_tourney.engine.table as tables
from mk_tourney.engine.game_setup import Setup
from mk_tourney.engine.table import Table


def opening(setup: Setup) -> Table:
    table = tables.empty(setup)
    for seat in range(setup.players):
        table.coins[seat] = codes.STARTING_COINS
    for kind in range(codes.KINDS):
        if setup.rows:
            table.stock(kind, 0, setup.supply[kind])
        else:
            table.stock(kind, setup.supply[kind], 0)
        if bits.has(setup.starting, kind):
            for seat in range(setup.players):
                table.add_card(seat, kind, 0)
    fill_market(table)
    return table


def apply(table: Table, action: int) -> None:
    """Take an action that `legal.allows`."""
    phase = table.phase
    first = action >> codes.FIRST_SHIFT & codes.ARGUMENT_MASK
    if table.waiting != codes.NONE:
        if income.answer(table, action):
            _end_income(table)
    elif phase == codes.ROLL:
        table.dice_count = first
        table.phase = codes.DICE
    elif phase == codes.DICE:
        _land_dice(table, first % 7, first // 7)
    elif phase == codes.BUILD:
        _build(table, first)
    elif phase == codes.REROLL:
        _keep_or_reroll(table, first)
    elif phase == codes.PLUS:
        table.total += first
        _start_income(table)
    elif phase == codes.DRAW:
        _draw(table, first)
    else:
        table.spend(table.active, first, codes.INVESTING)
        table.invested[table.active] += first
        _pass_turn(table)


def fill_market(table: Table) -> None:
    """Wait for a draw if the market needs one; otherwise go on with the turn."""
    if table.in_deck and legal.drawable(table):
        table.phase = codes.DRAW
    elif not table.has_built:
        table.phase = codes.ROLL
    elif table.owned[table.active] & table.setup.invests and table.coins[table.active]:
        table.phase = codes.INVEST
    else:
        _pass_turn(table)


def _land_dice(table: Table, first_die: int, second_die: int) -> None:
    table.first_die = first_die
    table.second_die = second_die
    table.total = first_die + second_die
    if bits.has(table.owned[table.active], codes.RADIO_TOWER) and not table.rerolled:
        table.phase = codes.REROLL
    else:
        _keep_roll(table)


def _keep_or_reroll(table: Table, dice_count: int) -> None:
    if dice_count == 0:
        _keep_roll(table)
        return
    table.rerolled = True
    table.dice_count = dice_count
    table.first_die = table.second_die = table.total = 0
    table.phase = codes.DICE


def _keep_roll(table: Table) -> None:
    if table.total >= codes.HARBOR_FROM and bits.has(table.owned[table.active], codes.HARBOR):
        table.phase = codes.PLUS
    else:
        _start_income(table)


def _start_income(table: Table) -> None:
    if income.start(table):
        _end_income(table)


def _end_income(table: Table) -> None:
    roller = table.active
    table.earned_extra_turn = (
        table.first_die == table.second_die
        and bits.has(table.owned[roller], codes.AMUSEMENT_PARK)
        and (table.setup.extra_turns_chain or not table.extra_turn)
    )
    if table.setup.city_hall and table.coins[roller] == 0:
        table.earn(roller, 1, codes.CITY_HALL)
    table.phase = codes.BUILD


def _build(table: Table, item: int) -> None:
    roller = table.active
    if item == codes.NONE:
        if bits.has(table.owned[roller], codes.AIRPORT):
            table.earn(roller, codes.AIRPORT_COINS, codes.AIRPORT)
    elif table.setup.cost[item] < 0:
        table.earn(roller, -table.setup.cost[item], codes.BUILDING)
    else:
        table.spend(roller, table.setup.cost[item], codes.BUILDING)
    if item < codes.KINDS:
        table.add_card(roller, item, 0)
        table.market[item] -= 1
        if table.market[item] == 0:
            table.on_offer &= ~bits.bit(item)
    elif item != codes.NONE:
        table.owned[roller] |= bits.bit(item)
        if not table.setup.landmarks & ~table.owned[roller]:
            end_game(table)
            return
    table.has_built = True
    fill_market(table)


def end_game(table: Table) -> None:
    table.clear_turn()
    table.extra_turn = False
    table.phase = codes.OVER


def _draw(table: Table, kind: int) -> None:
    table.deck[kind] -= 1
    if table.deck[kind] == 0:
        table.in_deck &= ~bits.bit(kind)
    table.put_on_offer(kind)
    fill_market(table)


def _pass_turn(table: Table) -> None:
    table.extra_turn = table.earned_extra_turn
    if not table.extra_turn:
        table.active = table.active + 1 if table.active + 1 < table.setup.players else 0
    table.turn += 1
    table.clear_turn()
