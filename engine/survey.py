"""Tables as rows of small numbers, for bots that learn or that weigh many positions at once."""

import mk_tourney.engine.advice as advice
import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.forecast as forecast
import mk_tourney.engine.legal as legal
import mk_tourney.engine.turn as turn
from mk_tourney.engine.items import ITEM_IDS
from mk_tourney.engine.table import Table

COLUMNS = (
    *ITEM_IDS,
    *[f"market:{card}" for card in ITEM_IDS[: codes.KINDS]],
    *[f"closed:{card}" for card in ITEM_IDS[: codes.ORDINARY_KINDS]],
    *[f"income:{total}" for total in range(1, codes.MAX_TOTAL + 1)],
    *("coins", "invested", "cost_to_win", "landmarks_left"),
    *("building", "wait", "extra_turn", "dice", "passive"),
)
WIDTH = len(COLUMNS)
_MARKET = COLUMNS.index(f"market:{ITEM_IDS[0]}")
_CLOSED = COLUMNS.index(f"closed:{ITEM_IDS[0]}")
_INCOME = COLUMNS.index("income:1")
_COINS = COLUMNS.index("coins")
_INVESTED = COLUMNS.index("invested")
_COST_TO_WIN = COLUMNS.index("cost_to_win")
_LANDMARKS_LEFT = COLUMNS.index("landmarks_left")
_BUILDING = COLUMNS.index("building")
_WAIT = COLUMNS.index("wait")
_EXTRA_TURN = COLUMNS.index("extra_turn")
_DICE = COLUMNS.index("dice")
_PASSIVE = COLUMNS.index("passive")


def settle(table: Table) -> None:
    """Play out a roll that has landed, up to the build: keep it, and take the usual answers."""
    while True:
        if table.phase == codes.REROLL:
            turn.apply(table, legal.encode(codes.REROLL, 0, 0, 0))
        elif table.phase == codes.DICE and table.waiting != codes.NONE:
            turn.apply(table, legal.encode(codes.DICE, 1 + 7 * 6, 0, 0))
        elif table.phase == codes.PLUS or table.waiting != codes.NONE:
            turn.apply(table, advice.suggest(table))
        else:
            return


def write(table: Table, rows: bytearray, start: int) -> None:
    """Fill in one row a seat, from `start` on. The bytes there must be zero."""
    for seat in range(table.setup.players):
        _write_town(table, seat, rows, start + seat * WIDTH)
    _write_order(table, rows, start)
    _write_income(table, rows, start)


def _write_town(table: Table, seat: int, rows: bytearray, row: int) -> None:
    kinds = table.owned[seat] & table.setup.kinds
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        rows[row + kind] = table.cards[seat][kind]
        if table.closed[seat][kind]:
            rows[row + _CLOSED + kind] = table.closed[seat][kind]
    kinds = table.on_offer
    while kinds:
        kind = bits.lowest(kinds)
        kinds &= kinds - 1
        rows[row + _MARKET + kind] = table.market[kind]
    cost_to_win = 0
    for item in range(codes.KINDS, codes.ITEMS):
        if bits.has(table.owned[seat], item):
            rows[row + item] = 1
        elif bits.has(table.setup.landmarks, item):
            cost_to_win += table.setup.cost[item]
    rows[row + _COST_TO_WIN] = cost_to_win
    rows[row + _LANDMARKS_LEFT] = bits.count(table.setup.landmarks & ~table.owned[seat])
    rows[row + _COINS] = _byte(table.coins[seat])
    rows[row + _INVESTED] = _byte(table.invested[seat])


def _write_order(table: Table, rows: bytearray, start: int) -> None:
    players = table.setup.players
    roller, is_extra = table.active, table.extra_turn
    if table.phase == codes.BUILD:
        rows[start + roller * WIDTH + _BUILDING] = 1
    if table.phase == codes.BUILD or table.has_built:
        is_extra = table.earned_extra_turn
        roller += 0 if is_extra else 1
    if is_extra:
        rows[start + roller * WIDTH + _EXTRA_TURN] = 1
    for wait in range(players):
        rows[start + (roller + wait) % players * WIDTH + _WAIT] = wait


def _write_income(table: Table, rows: bytearray, start: int) -> None:
    players = table.setup.players
    outlook = forecast.of(table)
    passive = [0, 0, 0, 0, 0]  # in 36ths of a coin, by seat
    for roller in range(players):
        outlook.look_at(roller)
        row = start + roller * WIDTH
        for total in range(1, codes.MAX_TOTAL + 1):
            rows[row + _INCOME + total - 1] = _byte(outlook.gain(total, roller))
        dice = outlook.best_dice()
        rows[row + _DICE] = dice
        for seat in range(players):
            if seat != roller:
                passive[seat] += outlook.roll(dice, seat)
    for seat in range(players):
        # C and Python round a negative quotient differently.
        sixths = passive[seat] // 6 if passive[seat] >= 0 else -(-passive[seat] // 6)
        rows[start + seat * WIDTH + _PASSIVE] = _byte(sixths)


def _byte(number: int) -> int:
    return max(-127, min(127, number)) & 255
