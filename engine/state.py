"""The public face of a game. Every argument is checked here, before the rules see it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import index
from typing import Any

import mk_tourney.engine.actions as actions
import mk_tourney.engine.advice as advice
import mk_tourney.engine.bits as bits
import mk_tourney.engine.chance as chance
import mk_tourney.engine.codes as codes
import mk_tourney.engine.encoding as encoding
import mk_tourney.engine.forecast as forecast
import mk_tourney.engine.game_setup as game_setup
import mk_tourney.engine.legal as legal
import mk_tourney.engine.playout as playouts
import mk_tourney.engine.position as positions
import mk_tourney.engine.survey as surveys
import mk_tourney.engine.town as town
import mk_tourney.engine.turn as turns
from mk_tourney.engine.actions import Action
from mk_tourney.engine.buy_order import BuyOrder
from mk_tourney.engine.drawing import draw
from mk_tourney.engine.errors import IllegalAction
from mk_tourney.engine.items import ITEM_IDS, Copies
from mk_tourney.engine.notation import VERBS
from mk_tourney.engine.payment import Payment
from mk_tourney.engine.refusals import explain
from mk_tourney.engine.rules import Rules
from mk_tourney.engine.shopping import ShoppingList
from mk_tourney.engine.survey import COLUMNS
from mk_tourney.engine.table import Table
from mk_tourney.engine.town import Town

COMPILED: bool = bool(bits.COMPILED)

_BASE_GAME = game_setup.for_rules(2, Rules())
_STAND_IN = turns.opening(_BASE_GAME)
# Lists of legal actions recur, so they are kept, by step and set of arguments.
_LISTS: list[dict[int, tuple[Action, ...]]] = [{} for _ in range(codes.OVER + 1)]
_MOST_LISTS = 20_000
_NO_ACTION = -1


class State:
    """A game of Machi Koro at one step. Chance is a step like any other.

    >>> state = State(players=2)
    >>> for text in "roll 1", "dice 1", "build ranch":
    ...     state.apply(Action.parse(text))
    >>> state.active, [town.coins for town in state.towns]
    (1, [3, 4])
    """

    def __cinit__(self) -> None:  # compiled, even an object that skipped __init__ is safe
        self._table: Table = _STAND_IN

    def __init__(self, players: int = 2, rules: Rules | None = None) -> None:
        chosen = _BASE_GAME.rules if rules is None else rules
        self._table = turns.opening(game_setup.for_rules(players, chosen))

    @property
    def rules(self) -> Rules:
        """The options of this game."""
        return self._table.setup.rules

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._table.setup.players

    @property
    def active(self) -> int:
        """The seat whose turn it is, which makes every decision."""
        return self._table.active

    @property
    def turn(self) -> int:
        """The number of the turn, from 1. An extra turn counts."""
        return self._table.turn

    @property
    def extra_turn(self) -> bool:
        """Whether this turn came from the Amusement Park."""
        return self._table.extra_turn

    @property
    def is_over(self) -> bool:
        """Whether somebody has won."""
        return self._table.phase == codes.OVER

    @property
    def winner(self) -> int | None:
        """The seat that has won, or None."""
        return self._table.active if self._table.phase == codes.OVER else None

    @property
    def is_chance(self) -> bool:
        """Whether dice or a draw come next."""
        return chance.is_due(self._table)

    @property
    def decision(self) -> str | None:
        """The step that comes next, named by its verb ("build", "roll", "dice", ...), or None."""
        return None if self._table.phase == codes.OVER else VERBS[self._table.phase]

    @property
    def dice(self) -> tuple[int, ...]:
        """This turn's roll; empty until the dice have landed."""
        return tuple(positions.dice(self._table))

    @property
    def total(self) -> int:
        """The sum of this turn's roll, with the Harbor's 2 once it is added."""
        return self._table.total

    @property
    def me(self) -> Town:
        """The active player's town: in a bot's methods, the bot's own."""
        return town.view(self._table, self._table.active)

    @property
    def towns(self) -> tuple[Town, ...]:
        """Every town, by seat."""
        return _views(self._table, 0, self._table.setup.players)

    @property
    def opponents(self) -> tuple[Town, ...]:
        """The other towns, clockwise from the active player."""
        return _views(self._table, self._table.active + 1, self._table.setup.players - 1)

    @property
    def market(self) -> Counter[str]:
        """Face-up copies by card id. A card that is not on offer counts 0."""
        return Copies(positions.by_id(self._table.market))

    @property
    def deck(self) -> Counter[str]:
        """Face-down copies by card id. The deck has no order."""
        return Copies(positions.by_id(self._table.deck))

    @property
    def buildable(self) -> tuple[str, ...]:
        """The cards and landmarks that the active player can pay for and may build."""
        return tuple(positions.ids(legal.buildable(self._table)))

    def can_build(self, item: str) -> bool:
        """Say whether the active player can pay for, and may build, this card or landmark."""
        return bits.has(legal.buildable(self._table), town.number_of(item))

    def next_purchase(self, plan: ShoppingList) -> str | None:
        """Return what a shopping list would have the active player build now.

        That is the landmark that wins; else its first affordable entry that the town lacks; else
        the dearest affordable landmark, an unlisted Train Station last; else, for each wanted copy
        that the market does not show, the unlisted card that earns most; else None.
        """
        item = _buy_order(plan).choose(self._table)
        return None if item == codes.NONE else ITEM_IDS[item]

    def roll_income(self, total: int) -> int:
        """Return the coins that the active player would net from a total, as the table stands.

        A tuna roll counts 7, a card or landmark lost counts against it at its price, and swaps,
        the Exhibit Hall and City Hall are left out.
        """
        return forecast.of(self._table).gain(
            _within("total", total, 1, codes.MAX_TOTAL), self._table.active
        )

    def expected_income(self, dice: int) -> float:
        """Return the average `roll_income` of one or two dice, using the Harbor where it helps."""
        return forecast.of(self._table).roll(_within("dice", dice, 1, 2), self._table.active) / 36.0

    def suggested_action(self) -> Action:
        """Return a sensible legal action for this decision: what a `Bot` does by default."""
        if self._table.phase == codes.OVER or chance.is_due(self._table):
            raise ValueError("no decision is due: the game is over or waits for chance")
        return actions.from_code(advice.suggest(self._table))

    def legal_actions(self) -> Sequence[Action]:
        """Return the legal actions in a fixed order; at a chance step, the outcomes."""
        table = self._table
        if table.phase == codes.SWAP or table.phase == codes.GIVE:
            return _list_actions(table)
        known = _LISTS[table.phase]
        arguments = legal.arguments(table)
        listed = known.get(arguments)
        if listed is None:
            if len(known) >= _MOST_LISTS:
                known.clear()
            listed = known[arguments] = _list_actions(table)
        return listed

    def chance_outcomes(self) -> Sequence[tuple[Action, float]]:
        """Return each outcome of a chance step with its probability; at other steps, nothing."""
        if not chance.is_due(self._table):
            return ()
        outcomes = self.legal_actions()
        if self._table.phase == codes.DICE:
            return tuple([(outcome, 1.0 / len(outcomes)) for outcome in outcomes])
        deck = positions.by_id(self._table.deck)
        tickets = float(chance.tickets(self._table))
        return tuple([(outcome, deck[outcome.arguments[0]] / tickets) for outcome in outcomes])

    def apply(self, action: Action) -> None:
        """Take an action. If it is not legal, IllegalAction says why and nothing changes."""
        turns.apply(self._table, _legal_code(self, action))

    def payments(self, action: Action) -> list[Payment]:
        """Return who would pay whom, in order, if the action were taken. Nothing changes."""
        code = _legal_code(self, action)
        trial = self._table.copy()
        account: list[Payment] = []
        trial.account = account
        turns.apply(trial, code)
        return account

    def copy(self) -> "State":
        """Return an independent state."""
        return wrap(self._table.copy())

    def playout(
        self, seed: int, plans: ShoppingList | Sequence[ShoppingList | None] | None = None
    ) -> int | None:
        """Play on from here and return the winner, or None after 1,000 turns. Nothing changes.

        `plans` is one shopping list for all seats, or one for each. A seat without one plays at
        random; one with a list takes `suggested_action` wherever it is not building.
        """
        word = index(seed) % 2**64
        if plans is None or isinstance(plans, ShoppingList):
            plans = [plans] * self._table.setup.players
        orders = [None if plan is None else _buy_order(plan) for plan in plans]
        if len(orders) != self._table.setup.players:
            raise ValueError(f"plans must hold one entry a seat, not {len(orders)}")
        winner = playouts.play_out(self._table.copy(), word, orders)
        return None if winner < 0 else winner

    def survey(self, actions: Iterable[Action] | None = None) -> bytes:
        """Return the table as numbers; with `actions`, the table after each one. Nothing changes.

        A table is one row a seat, of one signed byte for each of `survey_columns()`. Figures
        stop at 127 either way. A roll that has landed is played out up to the build: it is kept,
        a tuna roll is 7, and any other decision on the way takes `suggested_action`.

        >>> rows = State(players=2).survey()  # numpy.frombuffer(rows, "int8") reads them too
        >>> rows[State.survey_columns().index("coins")]
        3
        """
        if actions is None:
            return _survey(self._table, [_NO_ACTION])
        listed = list(actions)  # first, because a generator could change this state
        action_codes = [_legal_code(self, action) for action in listed]
        return _survey(self._table, action_codes)

    @staticmethod
    def survey_columns() -> tuple[str, ...]:
        """Return the names of the columns of `survey`, which are the same under all rules.

        A card or landmark id: the copies that the seat owns. "closed:ID": those that are closed.
        "market:ID": the face-up copies. "income:1" to "income:14": `roll_income`, if the seat
        rolled now. "coins", "invested", "cost_to_win": as in `Town`. "landmarks_left": their
        number. "building": 1 if the seat is about to build. "wait": the turns before its next
        roll. "extra_turn": 1 if that roll is an extra turn. "dice": the number that earns it
        more. "passive": the sixths of a coin that it expects from one roll by each opponent.
        """
        return COLUMNS

    def to_dict(self) -> dict[str, Any]:
        """Return the position, ready for JSON."""
        return positions.write(self._table)

    @staticmethod
    def from_dict(position: Mapping[str, Any]) -> "State":
        """Return the state of a position. ValueError says what is wrong with a malformed one."""
        return wrap(positions.read(position))

    def to_bytes(self) -> bytes:
        """Return a compact encoding, for `from_bytes`. Equal states give equal bytes."""
        encoded = bytearray(self._table.setup.encoded_size)
        encoding.write(self._table, encoded, 0)
        return bytes(encoded)

    @staticmethod
    def from_bytes(data: bytes) -> "State":
        """Return the state that `to_bytes` encoded. ValueError if the bytes are not one."""
        encoded = memoryview(data).tobytes()
        return wrap(encoding.read(encoded, 0, len(encoded)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self.to_bytes() == other.to_bytes()

    def __copy__(self) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_bytes(),)

    def __str__(self) -> str:
        return draw(self)

    def __repr__(self) -> str:
        return f"State.from_dict({self.to_dict()!r})"


def wrap(table: Table) -> State:
    state: State = State.__new__(State)
    state._table = table
    return state


def _restore(data: bytes) -> State:
    return State.from_bytes(data)


def _legal_code(state: State, action: object) -> int:
    if not isinstance(action, Action):
        raise TypeError(f"expected an Action, as from Action.parse('build cafe'), not {action!r}")
    checked: Action = action
    if not legal.allows(state._table, checked._code):
        raise IllegalAction(explain(state, checked))
    return checked._code


def _survey(table: Table, action_codes: list[int]) -> bytes:
    size = table.setup.players * surveys.WIDTH
    rows = bytearray(len(action_codes) * size)
    for at in range(len(action_codes)):
        trial = table.copy()
        if action_codes[at] != _NO_ACTION:
            turns.apply(trial, action_codes[at])
        surveys.settle(trial)
        surveys.write(trial, rows, at * size)
    return bytes(rows)


def _buy_order(plan: object) -> BuyOrder:
    if not isinstance(plan, ShoppingList):
        raise TypeError(f"expected a ShoppingList, not {plan!r}")
    checked: ShoppingList = plan
    return checked._buy_order


def _within(name: str, value: int, least: int, most: int) -> int:
    number = index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def _list_actions(table: Table) -> tuple[Action, ...]:
    return tuple([actions.from_code(legal.nth(table, at)) for at in range(legal.count(table))])


def _views(table: Table, first: int, seats: int) -> tuple[Town, ...]:
    return tuple([town.view(table, (first + step) % table.setup.players) for step in range(seats)])
