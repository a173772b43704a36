"""Expectimax over the dice, with a network at its leaves."""

import math

import mk_tourney.bots.evaluator.chances as chances
import mk_tourney.engine.actions as actions
import mk_tourney.engine.advice as advice
import mk_tourney.engine.bits as bits
import mk_tourney.engine.chance as chance
import mk_tourney.engine.codes as codes
import mk_tourney.engine.legal as legal
import mk_tourney.engine.survey as survey
import mk_tourney.engine.turn as turn
from mk_tourney.bots.evaluator.chances import Chances
from mk_tourney.bots.evaluator.network import FirstLayer, Network
from mk_tourney.engine.actions import Action
from mk_tourney.engine.state import State
from mk_tourney.engine.table import Table

# A move must be better by more than rounding, so that equal moves tie on every processor.
_TIE = 1e-11
_MIX = 0x9E3779B97F4A7C15
_WORD = 0xFFFFFFFFFFFFFFFF


class Search:
    """Rates the positions of one game, and remembers them. `me` is as in `Network`.

    A depth counts the rolls and builds that are played out before the network is asked.
    """

    def __init__(self, network: Network, me: int = -1) -> None:
        self.network: Network = network
        self.first: FirstLayer = FirstLayer()
        self.me: int = me
        self.known: dict[int, Chances] = {}

    def win_chances(self, state: State) -> tuple[float, ...]:
        return self.value(self._table_of(state), 0).as_tuple()

    def choose(self, state: State, depth: int = 0, width: int = 1, margin: float = 0.0) -> Action:
        """Return the best action. Up to `width`, within `margin` of it, get a look at `depth`."""
        table = self._table_of(state)
        if table.phase == codes.OVER or chance.is_due(table):
            raise ValueError("no decision is due: the game is over or waits for chance")
        best = self._best_action(table)
        if depth == 0:
            return actions.from_code(best)
        top = self._own_chance(table, best, 0)
        # In a game that is all but decided, every difference is small.
        least = top - margin * 4 * top * (1 - top)
        rivals = []
        for index in range(legal.count(table)):
            action = legal.nth(table, index)
            own = self._own_chance(table, action, 0)
            if action != best and own > least + _TIE:
                rivals.append((-round(own, 9), action))
        if rivals:
            top = self._own_chance(table, best, depth)
            for _, action in sorted(rivals)[: width - 1]:
                own = self._own_chance(table, action, depth)
                if own > top + _TIE:
                    best, top = action, own
        return actions.from_code(best)

    def value(self, table: Table, depth: int) -> Chances:
        phase = table.phase
        if phase == codes.OVER:
            won = chances.zero(table.setup.players)
            won.of[table.active] = 1.0
            return won
        if phase == codes.REROLL:
            return self.value(after(table, self._best_action(table)), depth)
        if not (phase == codes.ROLL or phase == codes.BUILD or chance.is_due(table)):
            return self.value(after(table, advice.suggest(table)), depth)
        key = _key(table, depth)
        found = self.known.get(key)
        if found is None:
            found = self.known[key] = self._work_out(table, depth)
        return found

    def _work_out(self, table: Table, depth: int) -> Chances:
        if table.phase == codes.DICE:
            return self._average_roll(table, depth)
        if depth == 0:
            return self._ask_network(table)
        if table.phase == codes.DRAW:  # too many cards to try, so the pile stays empty
            undrawn = table.copy()
            undrawn.in_deck = 0
            turn.fill_market(undrawn)
            return self.value(undrawn, depth)
        return self.value(after(table, self._best_action(table)), depth - 1)

    def _average_roll(self, table: Table, depth: int) -> Chances:
        average = chances.zero(table.setup.players)
        has_two = legal.rolls_two_dice(table)
        for first in range(1, 7):
            for second in range(1 if has_two else 0, first + 1 if has_two else 1):
                ways = 6 if second == 0 else 1 if second == first else 2
                landed = after(table, legal.encode(codes.DICE, first + 7 * second, 0, 0))
                average.add(self.value(landed, depth), ways / 36.0)
        return average

    def _best_action(self, table: Table) -> int:
        """Return the action that is best at depth 0. The usual one wins a tie."""
        count = legal.count(table)
        if count == 1:
            return legal.nth(table, 0)
        best = advice.suggest(table)
        top = self._own_chance(table, best, 0)
        for index in range(count):
            action = legal.nth(table, index)
            own = top if action == best else self._own_chance(table, action, 0)
            if own > top + _TIE:
                best, top = action, own
        return best

    def _own_chance(self, table: Table, action: int, depth: int) -> float:
        return self.value(after(table, action), depth).of[table.active]

    def _ask_network(self, table: Table) -> Chances:
        seats = table.setup.players
        rows = bytearray(seats * survey.WIDTH)
        survey.write(table, rows, 0)
        rated = chances.zero(seats)
        self.network.run(rows, 0, seats, self.me, self.first, rated.of)
        top, total = rated.of[0], 0.0
        for seat in range(seats):
            top = max(top, rated.of[seat])
        for seat in range(seats):
            rated.of[seat] = math.exp(rated.of[seat] - top)
            total += rated.of[seat]
        for seat in range(seats):
            rated.of[seat] /= total
        return rated

    def _table_of(self, state: State) -> Table:
        if not isinstance(state, State):
            raise TypeError(f"expected a State, not {state!r}")
        checked: State = state
        self.network.require(checked._table.setup)
        return checked._table


def after(table: Table, action: int) -> Table:
    future = table.copy()
    turn.apply(future, action)
    return future


def _key(table: Table, depth: int) -> int:
    """Hash what a value depends on. Past rolls are left out, so those that pay alike meet."""
    key = _mix(_mix(_mix(_MIX, table.phase + 16 * depth), table.active), table.on_offer)
    key = _mix(key, table.extra_turn + 2 * table.earned_extra_turn + 4 * table.has_built)
    if table.phase == codes.DICE:
        key = _mix(_mix(key, table.dice_count + 4 * table.rerolled), table.reached)
        key = _mix(_mix(key, table.first_die + 7 * table.second_die), table.total)
    for seat in range(table.setup.players):
        key = _mix(_mix(_mix(key, table.coins[seat]), table.invested[seat]), table.owned[seat])
        kinds = table.owned[seat] & table.setup.kinds
        while kinds:
            kind = bits.lowest(kinds)
            kinds &= kinds - 1
            key = _mix(key, table.cards[seat][kind] + 256 * table.closed[seat][kind])
    kinds = table.on_offer if table.setup.rows else 0  # a full market follows from the towns
    while kinds:
        key = _mix(key, table.market[bits.lowest(kinds)])
        kinds &= kinds - 1
    return key


def _mix(key: int, number: int) -> int:
    key = ((key ^ number) * _MIX) & _WORD
    return key ^ key >> 29
