"""One game between bots in this process."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from mk_tourney.bots import Bot
from mk_tourney.bots.bot import seated
from mk_tourney.engine import TURN_LIMIT, Action, Payment, Rules, State
from mk_tourney.harness.experiments.loading import BotLike, load_bot


class PlayedGame(NamedTuple):
    moves: list[Action]  # every action from the opening, with the dice
    winner: int | None  # a seat, or None at the turn limit
    payments: list[Payment]
    state: State  # at the end


class LocalGame:
    """It plays itself, until a seat without a bot has a choice."""

    def __init__(
        self, bots: Sequence[type[Bot] | None], seed: int | str, rules: Rules | None
    ) -> None:
        self.state = State(len(bots), rules)
        self.moves: list[Action] = []
        self.payments: list[Payment] = []
        self._dice = Random(seed)
        seeds = [self._dice.getrandbits(64) for _ in bots]
        self._bots = [
            seated(bot, seat, seeds[seat]) if bot else None for seat, bot in enumerate(bots)
        ]
        self.play_on()

    @property
    def has_ended(self) -> bool:
        return self.state.is_over or self.state.turn > TURN_LIMIT

    def play_on(self) -> None:
        state = self.state
        while not self.has_ended:
            if state.is_chance:
                outcomes, odds = zip(*state.chance_outcomes(), strict=True)
                self.take(self._dice.choices(outcomes, odds)[0])
            elif len(legal := state.legal_actions()) == 1:
                self.take(legal[0])
            elif (bot := self._bots[state.active]) is not None:
                self.take(bot.decide(state.copy()))
            else:
                return

    def take(self, action: Action) -> None:
        self.payments += self.state.payments(action)
        self.state.apply(action)
        self.moves.append(action)


def play_game(bots: Sequence[BotLike], seed: int | str, rules: Rules | None = None) -> PlayedGame:
    """Play one game, with the bots in the order of their seats. A bot's exception comes through.

    >>> play_game(["greedy", "random"], seed=1).winner
    0
    """
    if isinstance(bots, str):
        raise TypeError(f"give a list with a bot for each seat, as in [{bots!r}, 'greedy']")
    game = LocalGame([load_bot(bot) for bot in bots], seed, rules)
    return PlayedGame(game.moves, game.state.winner, game.payments, game.state)
