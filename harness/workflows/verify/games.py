"""Checks each stored game: that it is there, and that the rules and the seed give it."""

import contextlib
import itertools
import struct
from collections import defaultdict
from collections.abc import Iterator

from mk_tourney.engine import Action, Rules
from mk_tourney.harness.records.games import Batch, Difference, Match
from mk_tourney.harness.referee.audit import differing
from mk_tourney.harness.referee.pricing import evaluator_for, price
from mk_tourney.harness.schedule.schedule import table_key
from mk_tourney.harness.settings.model import Settings
from mk_tourney.harness.store.games import Store
from mk_tourney.harness.store.labels import game_id
from mk_tourney.harness.store.moves import unpack


def problems_in(match: Match, settings: Settings, store: Store) -> Iterator[str]:
    for number, problem in _problems(match, settings, store):
        yield f"Game {game_id(match.label, number)} ({', '.join(match.names)}) {problem}."


def _problems(match: Match, settings: Settings, store: Store) -> Iterator[tuple[int, str]]:
    yield from ((number, "is missing") for number in store.missing(match))
    forfeits = defaultdict(list)
    for number, move, seat, bot, seating in (
        store.forfeit_places(match) if store.forfeited_games(match) else ()
    ):
        forfeits[number].append((move, seat))
        if bot not in match.names or str(seating).find(str(match.names.index(bot))) != seat:
            yield number, "has a forfeit by a bot that was not in that seat"
    batch = Batch((), settings.rules, table_key(settings, match.label), match.numbers)
    for chunk in store.whole_rows(match):
        rows = [row for row in chunk if type(row[4]) is type(row[5]) is bytes]
        for number in sorted({row[0] for row in chunk} - {row[0] for row in rows}):
            yield number, "has no moves, so it cannot be checked"
        for difference in differing(batch, settings.players, rows, dict(forfeits)):
            yield difference.stored.number, _told(difference, match, settings.rules)


def _told(difference: Difference, match: Match, rules: Rules) -> str:
    stored, true, true_moves, is_cut_short = difference
    if stored.seating != true.seating:
        return "does not have the seats that the seed gives"
    moves: list[str] = []
    with contextlib.suppress(IndexError):
        moves.extend(unpack(len(match.names), rules, stored.packed_moves))
    for at, (has, due) in enumerate(itertools.zip_longest(moves, true_moves)):
        if has != due and has and due:
            return (
                f"has `{has}` as move {at}, where the seed and the rules give `{due}`: that or "
                "an earlier move was changed"
            )
    if is_cut_short or stored.packed_moves != true.packed_moves:
        return "has moves that do not end where the game does: a move was changed"
    if stored.winner != true.winner:
        winner = "nobody" if true.winning_bot is None else match.names[true.winning_bot]
        return f"has the wrong winner: its moves give the win to {winner}"
    if stored != true:
        return (
            "has other final towns or turns than its moves give: a move or the record was changed"
        )
    return "has a forfeit at a move where that bot had no choice to make"


def wrong_luck_in(match: Match, settings: Settings, store: Store) -> Iterator[str]:
    """Price each game again. That takes ten times as long as all the rest."""
    seats, rules = settings.players, settings.rules
    evaluator = evaluator_for(seats, rules, "the mk-tourney that played it")
    rows = itertools.chain.from_iterable(store.whole_rows(match))
    for row, (*_, packed) in zip(rows, store.luck(match), strict=True):
        true = price(evaluator, seats, rules, map(Action.parse, unpack(seats, rules, row[5])))
        is_whole = isinstance(packed, bytes) and len(packed) == 4 * seats
        stored = struct.unpack(f"<{seats}f", packed) if packed and is_whole else None
        if stored is None or not all(abs(a - b) < 1e-3 for a, b in zip(stored, true, strict=True)):
            yield f"Game {game_id(match.label, row[0])} has other luck than its moves give."
