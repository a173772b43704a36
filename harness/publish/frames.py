"""Kept games as frames for the page's viewer, which knows no rules."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from mk_tourney.engine import LANDMARKS, Rules, State
from mk_tourney.harness.analysis.leaderboard import Leaderboard
from mk_tourney.harness.analysis.replay import Step, result, steps
from mk_tourney.harness.records.errors import TourneyError
from mk_tourney.harness.records.games import Game

# Bounds the page's size and the time to write it. `mk-tourney replay` tells the other games.
_MOVES_IN_A_PAGE = 20_000

Frame = dict[str, Any]


def replays(board: Leaderboard, games: Sequence[Game]) -> list[dict[str, Any]]:
    """Return as many games as fit, by number, each with its frames deflated and in base64."""
    rules = Rules.from_dict(board.tournament.rules)
    room = _MOVES_IN_A_PAGE
    chosen = {}
    for number in _most_wanted_first(board, games):
        game = games[number - 1]
        if number in chosen or len(game.moves) > room:
            continue
        try:
            packed = json.dumps(frames(game, rules), separators=(",", ":")).encode()
        except TourneyError:
            continue  # one bad record must not cost the leaderboard; `replay` names the move
        room -= len(game.moves) + 100 * len(game.faults)  # a traceback takes room too
        chosen[number] = {
            "number": number,
            "seating": game.seating,
            "winner": game.winner,
            "turns": game.turns,
            "faulted": bool(game.faults),
            "frames": base64.b64encode(zlib.compress(packed, 4)).decode(),
        }
    return [chosen[number] for number in sorted(chosen)]


def _most_wanted_first(board: Leaderboard, games: Sequence[Game]) -> Iterator[int]:
    """Alternate between faults, every bot's first before any second, and the best bots' games."""
    by_bot = ([forfeit.replay for forfeit in row.first_faults] for row in board.entries)
    faulted = [number for nth in zip_longest(*by_bot) for number in nth if number]
    clean: dict[str, list[int]] = {row.name: [] for row in board.entries}
    for number, game in enumerate(games, start=1):
        for name in () if game.faults else game.seating:
            clean.setdefault(name, []).append(number)
    ordinary = dict.fromkeys(number for nth in zip_longest(*clean.values()) for number in nth)
    for pair in zip_longest(faulted, filter(None, ordinary)):
        yield from filter(None, pair)
    yield from range(1, len(games) + 1)


def frames(game: Game, rules: Rules) -> list[Frame]:
    """Return the opening and then a frame a step. `towns` and `market` appear when they change."""
    opening = State(len(game.seating), rules)
    told: list[tuple[Frame, State]] = [
        ({"turn": 0, "seat": None, "lines": ["The game begins."]}, opening)
    ]
    for step in steps(game, rules):
        if step.action is not None and step.action.verb == "draw":  # part of the step before
            frame = told[-1][0]
            frame["lines"] += step.lines
            told[-1] = frame, step.after
        else:
            told.append((_event(step), step.after))
    told[-1][0]["result"] = result(game)

    goal = sum(LANDMARKS[landmark].cost for landmark in opening.me.landmarks_left)
    shown: list[object] = [None] * (len(game.seating) + 1)
    for frame, state in told:
        position = state.to_dict()
        towns = position["players"]
        frame["coins"] = [town.pop("coins") for town in towns]
        frame["race"] = [goal - max(0, town.cost_to_win - town.coins) for town in state.towns]
        if changed := {seat: town for seat, town in enumerate(towns) if town != shown[seat]}:
            frame["towns"] = changed
        if position["market"] != shown[-1]:
            frame["market"] = position["market"]
            frame["deck"] = sum(position["deck"].values()) if "deck" in position else None
        shown = [*towns, position["market"]]
    return [frame for frame, _ in told]


def _event(step: Step) -> Frame:
    before, action = step.before, step.action
    frame: Frame = {"turn": before.turn, "seat": before.active, "lines": step.lines}
    # Once a turn has passed, the state has forgotten its roll.
    frame["dice"] = step.after.dice or before.dice
    if step.forfeit:
        frame["forfeit"] = {"seat": step.forfeit.seat, "traceback": step.forfeit.traceback}
    elif action is not None and action.verb == "build":
        frame["lit"] = [(before.active, action.arguments[0])]
    elif action is not None:
        frame["lit"] = [
            (payment.payer if payment.payee is None else payment.payee, payment.cause)
            for payment in before.payments(action)
            if payment.coins
        ]
    return frame
