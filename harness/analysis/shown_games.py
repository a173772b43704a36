"""Picks the games that a report shows: a spread of ordinary ones, then some with a fault."""

from collections.abc import Sequence
from dataclasses import replace

from mk_tourney.harness.analysis.leaderboard import ShownForfeit
from mk_tourney.harness.records.games import Game, Match
from mk_tourney.harness.store.games import Store

_ORDINARY_GAMES = 60
_FORFEITS_A_BOT = 3


class ShownGames:
    def __init__(self, store: Store, matches: Sequence[Match]) -> None:
        self._store = store
        self._replays: dict[tuple[str, int], int] = {}
        self.games: list[Game] = []
        firsts = [match for match in matches if match.numbers.start == 0]
        shown = min(len(firsts), _ORDINARY_GAMES)
        for step in range(shown):
            # Alternating, so that the first seat does not always go to the first name.
            for number in (0, 1) if 2 * shown <= _ORDINARY_GAMES else (step % 2,):
                self._add(firsts[step * len(firsts) // shown].label, number)

    def add_forfeits(self, bot: str, games: Sequence[tuple[str, int]]) -> list[ShownForfeit]:
        """Show the first of a bot's forfeited games, each given by its table's label and number."""
        shown = []
        for replay in filter(None, [self._add(*place) for place in games[:_FORFEITS_A_BOT]]):
            game = self.games[replay - 1]
            shown += [
                ShownForfeit(**vars(forfeit), replay=replay, seating=game.seating, game=game.game)
                for forfeit in game.faults
                if game.seating[forfeit.seat] == bot
            ]
        return shown

    def _add(self, label: str, number: int) -> int | None:
        if (label, number) not in self._replays and (game := self._store.game(label, number)):
            self.games.append(replace(game, replay=len(self.games) + 1))
            self._replays[label, number] = len(self.games)
        return self._replays.get((label, number))
