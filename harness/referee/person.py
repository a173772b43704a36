"""A game between one person and some bots, under the same referee as any other."""

from collections.abc import Callable, Sequence

from mk_tourney.engine import Action, Rules, State
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.games import Batch, BatchResult, Game, GameRow, secret_key
from mk_tourney.harness.records.limits import Limits
from mk_tourney.harness.referee.arena import Arena
from mk_tourney.harness.referee.dice import seating
from mk_tourney.harness.referee.referee import Referee
from mk_tourney.harness.referee.stand_in import StandIn, stand_in
from mk_tourney.harness.referee.stepping import Part, play_in_step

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
    batch = Batch(tuple(bot or stand_in(0) for bot in at_table), rules, key, [0])
    referee = Referee(batch, [0])

    def so_far(turns: int, winner: int | None = None) -> Game:
        return Game(tuple(names), 0, winner, turns, *referee.history(0))

    with Arena(limits) as arena:
        person = StandIn(lambda state: choose(state, so_far(state.turn)))
        players = {bot: arena.player(bot) if bot in bots else person for bot in batch.bots}
        play_in_step([Part(batch, [0], result := BatchResult())], players, [referee])
    row = GameRow(*result.rows[0])
    return so_far(row.turns, row.winner)
