"""A game between one person and some bots, under the same referee as any other."""

from collections.abc import Callable, Sequence

from mk_tourney.engine import Action, Rules, State
from mk_tourney.harness.play.answerer import reply_with
from mk_tourney.harness.play.arena import Arena, conduct
from mk_tourney.harness.play.dice import seating
from mk_tourney.harness.play.players import Player
from mk_tourney.harness.play.referee import Referee
from mk_tourney.harness.play.work import Batch, BatchResult, BotSpec, GameRow, Limits, secret_key
from mk_tourney.harness.report import KeptGame
from mk_tourney.harness.sources import BotSource

# Gets the position and the game so far, and returns a legal action.
Chooser = Callable[[State, KeptGame], Action]


def play_with_person(
    names: Sequence[str],
    bots: Sequence[BotSpec | None],
    rules: Rules,
    seed: str,
    limits: Limits,
    choose: Chooser,
) -> KeptGame:
    """Play one game. `names` and `bots` go by seat, with None for the person."""
    key = secret_key(seed, "play")
    order = seating(key, 0, len(bots))
    at_table = [bots[order.index(index)] for index in range(len(bots))]
    stand_in = BotSpec("", "", "", BotSource("file", "", "", ""), "")
    batch = Batch(tuple(bot or stand_in for bot in at_table), rules, key, [0])
    referee = Referee(batch, [0])

    def so_far(turns: int, winner: int | None = None) -> KeptGame:
        return KeptGame(tuple(names), 0, winner, turns, *referee.history(0))

    with Arena(limits) as arena:
        person = _Person(lambda state: choose(state, so_far(state.turn)))
        players: list[Player] = [
            person if bot is None else arena.player(bot, len(bots)) for bot in at_table
        ]
        conduct(referee, batch.bots, players)
    result = BatchResult()
    referee.record(result, [0.0] * len(bots))
    row = GameRow(*result.rows[0])
    return so_far(row.turns, row.winner)


class _Person:
    """A `Player` with no clock."""

    cpu_used = 0.0

    def __init__(self, choose: Callable[[State], Action]) -> None:
        self._choose = choose

    def begin(self, seeds: bytes) -> None:
        pass

    def answer(self, referee: Referee, index: int) -> bytes:
        return reply_with(self._choose(referee.state(0)))

    def rest(self) -> None:
        pass

    def stop(self) -> None:
        pass
