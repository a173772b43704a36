"""A game between one person and some bots, under the same referee as any other."""

from collections.abc import Callable, Sequence

from mk_tourney.engine import Action, Rules, State
from mk_tourney.harness.hosts.player import Answers, Player, Questions, answer_with
from mk_tourney.harness.records.entry import Entry, Source
from mk_tourney.harness.records.games import Batch, BatchResult, Game, GameRow, secret_key
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.referee.arena import Arena, conduct
from mk_tourney.harness.referee.dice import seating
from mk_tourney.harness.referee.referee import Referee

# Gets the position and the game so far, and returns a legal action.
Chooser = Callable[[State, Game], Action]


def play_with_person(
    names: Sequence[str],
    bots: Sequence[Entry | None],
    rules: Rules,
    seed: str,
    limits: Limits,
    choose: Chooser,
) -> Game:
    """Play one game. `names` and `bots` go by seat, with None for the person."""
    key = secret_key(seed, "play")
    order = seating(key, 0, len(bots))
    at_table = [bots[order.index(index)] for index in range(len(bots))]
    stand_in = Entry("", Source("file", "", "", ""))
    batch = Batch(tuple(bot or stand_in for bot in at_table), rules, key, [0])
    referee = Referee(batch, [0])

    def so_far(turns: int, winner: int | None = None) -> Game:
        return Game(tuple(names), 0, winner, turns, *referee.history(0))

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
    """It has no clock, and nothing to begin or stop."""

    cpu_used = 0.0

    def __init__(self, choose: Callable[[State], Action]) -> None:
        self._choose = choose

    def begin(self, seeds: bytes = b"") -> None:
        pass

    rest = stop = begin

    def answer(self, questions: Questions) -> Answers:
        _, (state,) = questions.states()
        return answer_with(self._choose(state))
