"""Which of a report's games its page holds."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from mk_tourney.engine import Rules
from mk_tourney.harness.analysis.leaderboard import Leaderboard
from mk_tourney.harness.publish.frames import packed_game
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.games import Game

_ROOM = 1_200_000  # bytes of frames
_LEAST_BYTES_A_MOVE = 30  # a dull game packs small, but takes as long to write as any other


def chosen_games(board: Leaderboard, games: Sequence[Game]) -> list[dict[str, Any]]:
    """Return the games that are most wanted, packed and in the order of their numbers."""
    rules = Rules.from_dict(board.tournament.rules)
    room = _ROOM
    chosen = {}
    for game, is_needed in _most_wanted_first(board, games):
        least = _LEAST_BYTES_A_MOVE * len(game.moves)
        if game.replay in chosen or (least > room and not is_needed):
            continue
        try:
            chosen[game.replay] = packed_game(game, rules)
        except TourneyError:
            continue  # one bad record must not cost the leaderboard; `replay` names the move
        room -= max(least, len(chosen[game.replay]["frames"]))
    return [chosen[number] for number in sorted(chosen)]


def _most_wanted_first(board: Leaderboard, games: Sequence[Game]) -> Iterator[tuple[Game, bool]]:
    """Yield each game, some more than once, and whether the page needs it even past its room."""
    place = {row.name: at for at, row in enumerate(board.ranked)}
    best_first = sorted(
        games,
        key=lambda game: (bool(game.faults), sum(place.get(bot, 0) for bot in game.seating)),
    )
    first_faults = {row.first_faults[0].replay for row in board.entries if row.first_faults}
    yield from ((game, True) for game in _covering(best_first, _wins_and_losses))
    for wanted in (
        (game for game in games if game.replay in first_faults),
        _covering(best_first, _winners_and_losers),
        games,
    ):
        yield from ((game, False) for game in wanted)


def _covering(games: Sequence[Game], shows: Callable[[Game], set[Hashable]]) -> Iterator[Game]:
    """Yield each game that shows something which none before it did."""
    shown: set[Hashable] = set()
    for game in games:
        if game.winner is not None and (new := shows(game) - shown):
            shown |= new
            yield game


def _wins_and_losses(game: Game) -> set[Hashable]:
    return {(bot, seat == game.winner) for seat, bot in enumerate(game.seating)}


def _winners_and_losers(game: Game) -> set[Hashable]:
    return {(game.seating[game.winner or 0], bot) for bot in game.seating}
