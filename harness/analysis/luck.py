"""Reads the luck of the stored games that count."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from mk_tourney.harness.records.games import Luck, Match
from mk_tourney.harness.store.file import damaged
from mk_tourney.harness.store.games import Store


def stored_luck(store: Store, matches: Iterable[Match]) -> Luck:
    """A game that has not been priced counts as it stands, with no luck."""
    packed: defaultdict[tuple[tuple[str, ...], int | None], bytearray] = defaultdict(bytearray)
    for match in matches:
        none = bytes(4 * len(match.names))
        for seating, winner, by_seat in store.luck(match):
            if by_seat is not None and (type(by_seat), len(by_seat)) != (bytes, len(none)):
                raise damaged(store.file, "a game's luck is unreadable")
            packed[tuple([match.names[int(bot)] for bot in seating]), winner] += by_seat or none
    return {
        outcome: np.frombuffer(games, "<f4").reshape(-1, len(outcome[0]))
        for outcome, games in packed.items()
    }


def luck_a_game(luck: Luck) -> dict[str, float]:
    """Return each bot's mean luck."""
    totals: defaultdict[str, float] = defaultdict(float)
    played: Counter[str] = Counter()
    for (seating, _), games in luck.items():
        for name, of_seat in zip(seating, np.asarray(games, float).T, strict=True):
            totals[name] += float(of_seat.sum())
            played[name] += len(of_seat)
    return {name: total / played[name] for name, total in totals.items()}
