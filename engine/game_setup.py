"""What is fixed for a whole game: the rules, and the card data in the form that play reads."""

from typing import Any

import mk_tourney.engine.bits as bits
import mk_tourney.engine.codes as codes
from mk_tourney.engine.cards import COPIES_FOR_SALE, LANDMARKS, MALL_ICONS, STARTING_CARDS
from mk_tourney.engine.items import ITEM_NUMBERS, KIND_CARDS
from mk_tourney.engine.rules import EXPANSIONS, MARKETS, RESTAURANT_ORDERS, Rules

_SETUPS: dict[int, "Setup"] = {}


class Setup:
    """Shared by all games with these rules and seats. Sets of items are bit masks."""

    def _prepare(self, players: int, options: int) -> None:
        rules = _unpack(options)
        if not 2 <= players <= rules.max_players:
            raise ValueError(_wrong_size(players))
        self.rules: Rules = rules
        self.players: int = players
        self.options: int = options
        self.city_hall: bool = "harbor" in rules.expansions
        self.cards_close: bool = "millionaires_row" in rules.expansions
        self.collect_step: int = 1 if rules.restaurant_order == "clockwise" else players - 1
        self.reroll_same_dice: bool = rules.reroll_same_dice
        self.extra_turns_chain: bool = rules.extra_turns_chain
        self.swap_optional: bool = rules.swap_optional
        self._read_cards()
        self._read_effects()
        self._read_market()
        # The layout is in encoding.py.
        town_size = 6 + bits.count(self.kinds) + (5 if self.cards_close else 0)
        self.encoded_size: int = 16 + players * town_size + bits.count(self.kinds)

    def _read_cards(self) -> None:
        in_play = (None, *self.rules.expansions)
        items: list[Any] = [*KIND_CARDS, *LANDMARKS.values()]
        cards = [card for card in KIND_CARDS if card.expansion in in_play]
        self.kinds: int = _mask(cards)
        self.landmarks: int = _mask([m for m in LANDMARKS.values() if m.expansion in in_play])
        self.purple: int = _mask([card for card in cards if card.colour == "purple"])
        self.ordinary: int = self.kinds & ~self.purple
        self.starting: int = _mask([card for card in cards if card.id in STARTING_CARDS])
        self.cost: list[int] = [item.cost for item in items]
        colours = ["red", "blue", "green", "purple"]
        self.colour: list[int] = [colours.index(card.colour) for card in KIND_CARDS]
        self.supply: list[int] = [
            (self.players if card.colour == "purple" else COPIES_FOR_SALE) * (card in cards)
            for card in KIND_CARDS
        ]
        self.affordable: list[int] = [
            _mask([item for item in items if item.cost <= coins])
            for coins in range(codes.MAX_COST + 1)
        ]
        totals = list(range(codes.MAX_TOTAL + 1))
        self.rolled: list[int] = [_mask([c for c in cards if t in c.rolls]) for t in totals]
        self.for_everyone: int = _mask([c for c in cards if c.colour in ("red", "blue")])
        self.one_die_odds: list[int] = [sum([6 for t in c.rolls if t <= 6]) for c in KIND_CARDS]
        self.two_dice_odds: list[int] = [
            sum([max(0, 6 - abs(t - 7)) for t in c.rolls]) for c in KIND_CARDS
        ]

    def _read_effects(self) -> None:
        effects = [card._effect for card in KIND_CARDS]
        self.effect: list[int] = [effect.kind for effect in effects]
        self.figure: list[int] = [effect.coins for effect in effects]
        self.counted: list[int] = [
            _mask([card for card in KIND_CARDS if card.icon in e.per or card.id in e.per])
            for e in effects
        ]
        self.owner_landmarks_under: list[int] = [e.owner_landmarks_under for e in effects]
        self.roller_landmarks_from: list[int] = [e.roller_landmarks_from for e in effects]
        self.counts_all_towns: int = _mask([c for c in KIND_CARDS if c._effect.per_all_towns])
        self.needs_harbor: int = _mask([c for c in KIND_CARDS if c._effect.needs_harbor])
        self.needs_landmarks: int = _mask(
            [
                card
                for card in KIND_CARDS
                if card._effect.roller_landmarks_from
                or card._effect.owner_landmarks_under <= len(LANDMARKS)
            ]
        )
        self.closes: int = _mask([c for c in KIND_CARDS if c._effect.closes])
        self.mall_bonus: int = _mask([c for c in KIND_CARDS if c.icon in MALL_ICONS])
        self.invests: int = _mask(
            [c for c in KIND_CARDS if c._effect.kind == codes.COLLECT_INVESTED]
        )

    def _read_market(self) -> None:
        low = self.ordinary & _mask([card for card in KIND_CARDS if card.rolls[0] <= 6])
        rows_by_market: dict[str, list[tuple[int, int]]] = {
            "full": [],
            "ten_piles": [(self.kinds, 10)],
            "five_five_two": [(low, 5), (self.ordinary & ~low, 5), (self.purple, 2)],
        }
        rows = rows_by_market[self.rules.market]
        self.rows: int = len(rows)
        rows += [(0, 0)] * (3 - len(rows))
        self.row_kinds: list[int] = [row[0] for row in rows]
        self.row_piles: list[int] = [row[1] for row in rows]


def for_rules(players: Any, rules: Any) -> Setup:
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {rules!r}")
    if not isinstance(players, int) or not 2 <= players <= codes.MAX_SEATS:
        raise ValueError(_wrong_size(players))
    return for_options(players, _pack(rules))


def for_options(players: int, options: int) -> Setup:
    """Return the setup for a number of seats and rules packed in a byte, each at most 255."""
    key = players << 8 | options
    setup = _SETUPS.get(key)
    if setup is None:
        setup = Setup()
        setup._prepare(players, options)
        _SETUPS[key] = setup
    return setup


def _wrong_size(players: object) -> str:
    return f"a game takes 2 to 4 players, or 5 with an expansion, not {players!r}"


def _mask(items: list[Any]) -> int:
    members = 0
    for item in items:
        members |= bits.bit(ITEM_NUMBERS[item.id])
    return members


def _pack(rules: Rules) -> int:
    return (
        (EXPANSIONS[0] in rules.expansions)
        | (EXPANSIONS[1] in rules.expansions) << 1
        | MARKETS.index(rules.market) << 2
        | RESTAURANT_ORDERS.index(rules.restaurant_order) << 4
        | bool(rules.reroll_same_dice) << 5
        | bool(rules.extra_turns_chain) << 6
        | bool(rules.swap_optional) << 7
    )


def _unpack(options: int) -> Rules:
    if options >> 2 & 3 >= len(MARKETS):
        raise ValueError("the encoded rules name no known market")
    return Rules(
        expansions=[name for index, name in enumerate(EXPANSIONS) if options >> index & 1],
        market=MARKETS[options >> 2 & 3],
        restaurant_order=RESTAURANT_ORDERS[options >> 4 & 1],
        reroll_same_dice=bool(options >> 5 & 1),
        extra_turns_chain=bool(options >> 6 & 1),
        swap_optional=bool(options >> 7 & 1),
    )
