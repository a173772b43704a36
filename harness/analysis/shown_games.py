"""Picks the games that a report shows, and numbers them.

A number that has been given out is stored, and keeps its game. The first picks are those of
version 0.1, in its order, so a store that has no numbers yet gets the ones that it showed.
"""

from collections.abc import Container, Sequence
from dataclasses import replace

import msgspec

from mk_tourney.harness.analysis.leaderboard import ShownForfeit
from mk_tourney.harness.records.errors import UsageError
from mk_tourney.harness.records.games import Game, Match
from mk_tourney.harness.store.file import damaged
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.labels import game_id
from mk_tourney.harness.store.search import Wanted

_ORDINARY_GAMES = 60
_FORFEITS_A_BOT = 3
_MOST_PAIRS = 400  # of a winner and a loser; a page has room for no more
_NUMBERS = "replays"  # in the store's meta: each numbered game's table and its number there

GameKey = tuple[str, int]


def numbered_games(store: Store) -> list[GameKey] | None:
    stored = store.meta(_NUMBERS)
    try:
        return msgspec.convert(stored, list[GameKey] | None)
    except ValueError:
        raise damaged(store.file, "its games' numbers are unreadable") from None


def numbers_at(store: Store, labels: Container[str]) -> dict[str, list[GameKey]]:
    """Return the meta for a copy that has only some tables. Every number keeps its place."""
    places = enumerate(numbered_games(store) or ())
    return {_NUMBERS: [place if place[0] in labels else ("", at) for at, place in places]}


def keep_numbers(store: Store, places: Sequence[GameKey]) -> None:
    store.set_meta(_NUMBERS, places)


class ShownGames:
    def __init__(self, store: Store, matches: Sequence[Match]) -> None:
        self._store, self._matches = store, matches
        self.numbers = {place: at for at, place in enumerate(numbered_games(store) or (), 1)}
        self._games: dict[GameKey, Game] = {}
        counted_below = {match.label: match.numbers.stop for match in matches}
        for label, number in list(self.numbers):
            if number < counted_below.get(label, 0):
                self._add(label, number)
        firsts = [match for match in matches if match.numbers.start == 0 and not self._games]
        shown = min(len(firsts), _ORDINARY_GAMES)
        for step in range(shown):
            # Alternating, so that the first seat does not always go to the first name.
            for number in (0, 1) if 2 * shown <= _ORDINARY_GAMES else (step % 2,):
                self._add(firsts[step * len(firsts) // shown].label, number)

    @property
    def games(self) -> list[Game]:
        return sorted(self._games.values(), key=lambda game: game.replay)

    def add_forfeits(self, bot: str, games: Sequence[GameKey]) -> list[ShownForfeit]:
        return [
            ShownForfeit(**vars(forfeit), replay=game.replay, seating=game.seating, game=game.game)
            for game in filter(None, [self._add(*place) for place in games[:_FORFEITS_A_BOT]])
            for forfeit in game.faults
            if game.seating[forfeit.seat] == bot
        ]

    def add_wins(self) -> None:
        """Show a win and a loss of each bot, and as many wins of one over another as may fit."""
        pairs: set[tuple[str, str]] = set()
        winners, losers = set[str](), set[str]()

        def count(game: Game | None) -> None:
            if game and game.winner is not None:
                winners.add(winner := game.seating[game.winner])
                losers.update(beaten := set(game.seating) - {winner})
                pairs.update((winner, loser) for loser in beaten)

        for game in self._games.values():
            count(game)
        for match in self._matches:
            for at, winner in enumerate(match.names):
                others = [name for name in match.names if name != winner]
                is_new_pair = len(pairs) < _MOST_PAIRS and any(
                    (winner, other) not in pairs for other in others
                )
                if is_new_pair or winner not in winners or not losers.issuperset(others):
                    for found in list(
                        self._store.find(match, Wanted([at], has_moves=True), most=1)
                    ):
                        count(self._add(match.label, found.number))

    def _add(self, label: str, number: int) -> Game | None:
        place = label, number
        if place not in self._games and (game := self._store.game(label, number)):
            replay = self.numbers.setdefault(place, len(self.numbers) + 1)
            self._games[place] = replace(game, replay=replay)
        return self._games.get(place)


def stored_game(store: Store, text: str) -> Game | None:
    """Return the game with this number or id, even if it no longer counts."""
    numbered = numbered_games(store) or []
    is_number = text.isdecimal() and len(text) < 10 and 0 < int(text) <= len(numbered)
    place = numbered[int(text) - 1] if is_number else store.locate(text)
    if place is None or not store.locate(game_id(*place)):
        return None
    if game := store.game(*place):
        return replace(game, replay=numbered.index(place) + 1 if place in numbered else 0)
    raise UsageError(
        f"game {text} was stored by version 0.1, which kept the moves of only a few. "
        "To see it, run the tournament with the same seed into another --out."
    )
