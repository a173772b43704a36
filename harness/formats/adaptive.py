"""Each round goes to the tables whose games most reduce the doubt about the order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mk_tourney.harness.formats import format
from mk_tourney.harness.formats.format import Format, Plan, Request, Results, Round
from mk_tourney.harness.formats.round_robin import MAX_TABLES, plan_round_robin

_GAMES = 10  # a table: few, so that the next round can go elsewhere
_FIRST_TABLES_A_BOT = 3
_GROWTH = 0.15  # a round's size, as a share of all before it
_SETTLED = 0.05  # the chance of a wrong answer at which it stops


class Adaptive(Format):
    title = "adaptive tournament"
    own_settings = ("top", "budget", "rounds")

    def __init__(self, names: Sequence[str], request: Request, seed: str) -> None:
        self._names, self._request, self._seed = sorted(names), request, seed
        seats, budget = request.players, request.max_games
        games = format.games_per_table(1, seats, request.games or _GAMES, budget)
        first = min(budget, games * -(-_FIRST_TABLES_A_BOT * len(names) // seats))
        self._first, _ = plan_round_robin(names, seats, games, first, seed)
        self._most_tables = min(budget // games, MAX_TABLES)
        self.plan = Plan(games, self._most_tables)
        self.games_of = dict.fromkeys(names, self.plan.games * seats // len(names))
        asked = f"top {request.top:,}" if request.top else "order"
        self.remark = f"That is the most: it stops once the {asked} is settled."
        self._asked = asked

    def rounds(self, results: Results) -> Iterator[Round]:
        from mk_tourney.harness.formats._doubt import Doubt  # brings in numpy

        seats, tables, played = self._request.players, self._first, 0
        top = self._request.top and min(self._request.top, len(self._names) - 1)
        for number in range(1, (self._request.rounds or MAX_TABLES) + 1):
            played += len(tables)
            self.plan = replace(self.plan, tables=played, rounds=number)
            yield Round(tables)
            doubt = Doubt(*results.skills(), top)
            if doubt.chance_of_error <= _SETTLED:
                return
            wanted = max(len(self._names) // seats, math.ceil(_GROWTH * played))
            if not (count := min(wanted, self._most_tables - played)):
                break
            rng = format.seeded_rng(self._seed, f"adaptive round {number}")
            drawn = doubt.draw_tables(count, seats, rng)
            tables = tuple(tuple([self._names[bot] for bot in table]) for table in sorted(drawn))
        self.warning = f"The budget ran out before the {self._asked} was settled."
