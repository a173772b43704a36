"""A table as the plain dictionary that people and JSON files write, and back."""

from collections.abc import Mapping
from typing import Any

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
import mk_tourney.engine.game_setup as game_setup
import mk_tourney.engine.table as tables
import mk_tourney.engine.turn as turn
import mk_tourney.engine.validation as validation
from mk_tourney.engine.fields import counts, flag, known_keys, number, numbers, one_of, sequence
from mk_tourney.engine.items import ITEM_IDS, ITEM_NUMBERS, KINDS_AS_PRINTED
from mk_tourney.engine.notation import VERBS
from mk_tourney.engine.rules import Rules
from mk_tourney.engine.table import Table

_TOP_KEYS = ("rules", "players", "active", "extra_turn", "market", "deck", "turn", "mid_turn")
_TOWN_KEYS = ("coins", "cards", "landmarks", "closed", "invested")
_TURN_KEYS = (
    *("step", "dice_count", "dice", "total", "rerolled", "earned_extra_turn", "built"),
    *("income_at", "waiting", "repeats"),
)


def write(table: Table) -> dict[str, Any]:
    position: dict[str, Any] = {
        "rules": table.setup.rules.to_dict(),
        "players": [_write_town(table, seat) for seat in range(table.setup.players)],
        "active": table.active,
        "extra_turn": table.extra_turn,
        "market": by_id(table.market),
    }
    if table.setup.rows:
        position["deck"] = by_id(table.deck)
    if table.turn != 1:
        position["turn"] = table.turn
    if table.dice_count:
        position["mid_turn"] = _write_turn(table)
    return position


def by_id(copies: Any) -> dict[str, int]:
    """Return the counts above zero, from an array indexed by kind."""
    found = {}
    for kind in KINDS_AS_PRINTED:
        if copies[kind]:
            found[ITEM_IDS[kind]] = copies[kind]
    return found


def ids(items: int) -> list[str]:
    found = []
    while items:
        found.append(ITEM_IDS[bits.lowest(items)])
        items &= items - 1
    return found


def dice(table: Table) -> list[int]:
    return [die for die in (table.first_die, table.second_die) if die]


def _write_town(table: Table, seat: int) -> dict[str, Any]:
    town: dict[str, Any] = {
        "coins": table.coins[seat],
        "cards": by_id(table.cards[seat]),
        "landmarks": ids(table.owned[seat] & table.setup.landmarks),
    }
    if table.setup.cards_close:
        town["closed"] = by_id(table.closed[seat])
        town["invested"] = table.invested[seat]
    return town


def _write_turn(table: Table) -> dict[str, Any]:
    progress: dict[str, Any] = {
        "step": VERBS[table.phase],
        "dice_count": table.dice_count,
        "dice": dice(table),
        "total": table.total,
        "rerolled": table.rerolled,
        "earned_extra_turn": table.earned_extra_turn,
        "built": table.has_built,
    }
    if table.waiting != codes.NONE:
        progress["income_at"] = ITEM_IDS[table.reached]
        progress["waiting"] = ITEM_IDS[table.waiting]
        progress["repeats"] = table.repeats
    return progress


def read(position: Any) -> Table:
    """Return the table of a position. ValueError names the first thing that is wrong with it."""
    known_keys("the position", position, _TOP_KEYS, required=("players",))
    towns = sequence("players", position["players"])
    rules = Rules.from_dict(position.get("rules", {}))
    table = tables.empty(game_setup.for_rules(len(towns), rules))
    for seat in range(table.setup.players):
        _read_town(table, seat, towns[seat])
    table.active = number("active", position.get("active", 0), table.setup.players - 1)
    table.extra_turn = flag("extra_turn", position.get("extra_turn", False))
    table.turn = number("turn", position.get("turn", 1), codes.MAX_COINS)
    _read_unsold(table, position)
    if "mid_turn" in position:
        _read_turn(table, position["mid_turn"])
    elif table.setup.landmarks & ~table.owned[table.active]:
        turn.fill_market(table)
    else:
        turn.end_game(table)
    validation.check(table)
    return table


def _read_town(table: Table, seat: int, town: Any) -> None:
    where = f"players[{seat}]"
    known_keys(where, town, _TOWN_KEYS, required=("coins", "cards", "landmarks"))
    in_play = ids(table.setup.kinds)
    table.coins[seat] = number(f"{where}.coins", town["coins"], codes.MAX_COINS)
    table.invested[seat] = number(f"{where}.invested", town.get("invested", 0), codes.MAX_COINS)
    for card, copies in counts(f"{where}.cards", town["cards"], in_play).items():
        for _ in range(copies):
            table.add_card(seat, ITEM_NUMBERS[card], 0)
    for card, copies in counts(f"{where}.closed", town.get("closed", {}), in_play).items():
        table.closed[seat][ITEM_NUMBERS[card]] = copies
    for landmark in sequence(f"{where}.landmarks", town["landmarks"]):
        item = ITEM_NUMBERS[one_of(f"{where}.landmarks", landmark, ids(table.setup.landmarks))]
        if bits.has(table.owned[seat], item):
            raise ValueError(f"{where}.landmarks lists {landmark} twice")
        table.owned[seat] |= bits.bit(item)


def _read_unsold(table: Table, position: Mapping[str, Any]) -> None:
    in_play = ids(table.setup.kinds)
    market = counts("market", position.get("market", {}), in_play)
    deck = counts("deck", position.get("deck", {}), in_play)
    for card in in_play:
        kind = ITEM_NUMBERS[card]
        unsold = table.setup.supply[kind]
        for seat in range(table.setup.players):
            unsold += bits.has(table.setup.starting, kind) - table.cards[seat][kind]
        if not table.setup.rows and "market" not in position:
            market[card] = max(0, unsold)
        if table.setup.rows and "deck" not in position:
            deck[card] = max(0, unsold - market.get(card, 0))
        table.stock(kind, market.get(card, 0), deck.get(card, 0))


def _read_turn(table: Table, progress: Any) -> None:
    known_keys("mid_turn", progress, _TURN_KEYS, required=("step",))
    faces = numbers("mid_turn.dice", progress.get("dice", []), 6)
    if len(faces) > 2:
        raise ValueError("mid_turn.dice holds more than two dice")
    table.phase = VERBS.index(one_of("mid_turn.step", progress["step"], VERBS))
    table.first_die, table.second_die = [*faces, 0, 0][:2]
    table.dice_count = number("mid_turn.dice_count", progress.get("dice_count", len(faces)), 2)
    table.total = number("mid_turn.total", progress.get("total", sum(faces)), codes.MAX_TOTAL)
    table.rerolled = flag("mid_turn.rerolled", progress.get("rerolled", False))
    earned = progress.get("earned_extra_turn", False)
    table.earned_extra_turn = flag("mid_turn.earned_extra_turn", earned)
    table.has_built = flag("mid_turn.built", progress.get("built", False))
    if "waiting" in progress:
        in_play = ids(table.setup.kinds)
        reached = progress.get("income_at", progress["waiting"])
        table.waiting = ITEM_NUMBERS[one_of("mid_turn.waiting", progress["waiting"], in_play)]
        table.reached = ITEM_NUMBERS[one_of("mid_turn.income_at", reached, in_play)]
        table.repeats = number("mid_turn.repeats", progress.get("repeats", 1), 15)
