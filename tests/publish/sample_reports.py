"""Reports made of real games between the house bots, without a store or workers."""

import base64
import gzip
import importlib
import inspect
import random
import re
import traceback
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

from mk_tourney.bots import Bot
from mk_tourney.bots.bot import seated
from mk_tourney.engine import TURN_LIMIT, Action, Rules, State
from mk_tourney.harness.formats.swiss import pair_round
from mk_tourney.harness.ratings import rate
from mk_tourney.harness.report import Conditions, Entry, Fault, KeptGame, Report

HOUSE = ("blue_spread", "cheese", "furniture", "gambler", "raider", "random", "restaurants")
EVERYTHING = Rules(expansions=["harbor", "millionaires_row"], market="five_five_two")
HOSTILE = (
    "=1+1 </script><img src=x onerror=alert(1)> <!-- | ``` [a](http://x.invalid) "
    "\x1b[31m\u202e\ud800 {{7*7}} &amp;"
)


def house_bot(name):
    module = importlib.import_module(f"mk_tourney.bots.house.{name}")
    classes = (found for _, found in inspect.getmembers(module, inspect.isclass))
    return next(found for found in classes if found.__module__ == module.__name__)


class Miser(Bot):
    """Never builds."""

    def choose_build(self, state):
        return None


class Rude(Bot):
    __doc__ = HOSTILE.replace("\ud800", "")

    def choose_build(self, state):
        if state.turn > 6 and self.seat == 0:
            raise ValueError(f"{HOSTILE} in /home/ada/my bots/rude.py")
        return super().choose_build(state)


def play(bots, seating, number, rules):
    """Return a kept game and its last state, with forfeits as the referee handles them."""
    rng = random.Random(f"{seating} {number}")
    players = [seated(bots[name], seat, rng.getrandbits(32)) for seat, name in enumerate(seating)]
    state, moves, faults = State(len(seating), rules), [], {}
    while not state.is_over and state.turn <= TURN_LIMIT and len(faults) < len(seating) - 1:
        legal = state.legal_actions()
        if state.is_chance:
            action = rng.choices(*zip(*state.chance_outcomes(), strict=True))[0]
        elif state.active in faults and state.decision == "build":
            action = Action.parse("build none")
        elif state.active in faults or len(legal) == 1:
            action = legal[0]
        else:
            try:
                action = players[state.active].decide(state.copy())
            except ValueError as error:
                told = f"ValueError: {error}", traceback.format_exc()
                seat = state.active
                faults[seat] = Fault(seat, "exception", *told, len(moves), state.to_dict())
                continue
        moves.append(str(action))
        state.apply(action)
    standing = [seat for seat in range(len(seating)) if seat not in faults]
    winner = standing[0] if len(standing) == 1 else state.winner
    turns = min(state.turn, TURN_LIMIT)
    return KeptGame(seating, number, winner, turns, tuple(moves), tuple(faults.values())), state


def report_of(bots, players=2, rules=None, games=4, rounds=None, unranked=(), kept=60):
    rules = rules or Rules()
    swiss = []
    for _ in range(rounds or 0):
        swiss.append(pair_round(list(bots), players, swiss, {}, "seed"))
    tables = [table for played in swiss for table in played.tables]
    tables = tables or list(combinations(sorted(bots), players))
    played = [
        play(bots, table[number % players :] + table[: number % players], number, rules)
        for table in tables
        for number in range(games)
    ]
    outcomes = Counter((game.seating, game.winner) for game, _ in played)
    ratings = rate(list(bots), outcomes)
    kept_games = [game for game, _ in played if not game.faults]
    kept_games = sorted(kept_games, key=lambda game: game.number)[:kept]
    kept_games += [game for game, _ in played if game.faults][:3]
    seats = defaultdict(list)
    for game, state in played:
        for seat, name in enumerate(game.seating):
            seats[name].append((game, seat, state.towns[seat]))
    entries = [
        _entry(bots[rating.name], rank, rating, seats[rating.name], kept_games)
        for rank, rating in enumerate(ratings.bots, start=1)
    ]
    conditions = Conditions(
        *("swiss" if rounds else "round-robin", players, rules, games, len(tables), False, rounds),
        *("batch", 2.0, 1024, False, ("landlock", "seccomp", "limits"), "0.1.0"),
    )
    return Report(
        *(conditions, (*entries, *unranked), len(played), 0, outcomes, ratings.seat_effects),
        *(tuple(swiss), tuple(kept_games), ratings.warnings),
    )


def _entry(bot, rank, rating, seats, kept_games):
    built = Counter()
    for _, _, town in seats:
        built.update(town.cards)
        built.update(town.landmarks)
    return Entry(
        name=rating.name,
        description=bot.__doc__.splitlines()[0],
        status="ranked",
        rank=rank,
        rating=rating,
        games=len(seats),
        wins=sum(game.winner == seat for game, seat, _ in seats),
        faults=sum(fault.seat == seat for game, seat, _ in seats for fault in game.faults),
        faulted_games=tuple(
            index
            for index, game in enumerate(kept_games)
            if any(game.seating[fault.seat] == rating.name for fault in game.faults)
        ),
        mean_turns=sum(game.turns for game, _, _ in seats) / len(seats),
        mean_town={item: copies / len(seats) for item, copies in built.items()},
        cpu_seconds_a_game=0.0004 * rank,
    )


def house(count=7):
    return {name: house_bot(name) for name in HOUSE[:count]}


@cache
def ordinary():
    return report_of(house(), games=20, kept=6)


@cache
def five_seat_swiss():
    return report_of(house(), players=5, rules=EVERYTHING, games=5, rounds=2, kept=4)


@cache
def hostile():
    broken = Entry(HOSTILE, "", "failed_to_load", f"/home/ada/my bots/x.py, line 3: {HOSTILE}")
    return report_of({**house(2), "-rude_": Rude}, unranked=[broken], kept=2)


def not_started():
    """What a reader sees when a run has stored no game yet."""
    waiting = tuple(Entry(name, "", "ranked") for name in HOUSE[:3])
    empty = {"entries": waiting, "outcomes": {}, "seat_effects": (), "kept_games": ()}
    return replace(hostile(), games=0, missing_games=12, warnings=(), **empty)


def published_texts(folder):
    """Return the text of every file, with whatever is compressed in it unpacked."""
    texts = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for packed in re.findall(rb'"frames":"([^"]+)"', data):
            data += zlib.decompress(base64.b64decode(packed))
        texts[str(path.relative_to(folder))] = data.decode()
    return texts
