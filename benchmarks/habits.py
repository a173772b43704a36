"""What champion_1 does in games against itself."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.matches import Matches
from mk_tourney.engine import CARDS, LANDMARKS, Action, Rules, State
from mk_tourney.harness.records.games import GameRow


def habits(matches: Matches, seats: int, games: int) -> Iterator[tuple[str, str]]:
    bought: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    first_landmarks: Counter[str] = Counter()
    seat_wins: Counter[int | None] = Counter()
    rounds_of: defaultdict[str, list[float]] = defaultdict(list)
    for result in matches.play(["champion_1"] * seats, games, Rules(), keep_moves=True):
        for row in itertools.starmap(GameRow, result.rows):
            seat_wins[row.winner] += 1
            counts["turns"] += row.turns
            state = State(seats)
            for action in map(Action.parse, result.moves[row.number]):
                _count_choice(state, action, counts)
                if action.verb == "build" and (item := action.arguments[0]):
                    bought[item] += 1
                    rounds_of[item].append(state.turn / seats)
                    if item in LANDMARKS and not state.me.landmarks:
                        first_landmarks[item] += 1
                state.apply(action)

    yield "Turns a game", f"{counts['turns'] / games:.1f}"
    yield "Wins by seat", ", ".join(f"{seat_wins[seat] / games:.0%}" for seat in range(seats))
    yield "Rolls of two dice, given the choice", f"{counts['two dice'] / counts['rolls']:.0%}"
    yield "Affordable landmarks put off for a card", f"{counts['put off'] / counts['could']:.0%}"
    firsts = [f"{item} {n / first_landmarks.total():.0%}" for item, n in first_landmarks.items()]
    yield "First landmark", ", ".join(sorted(firsts))
    for item, copies in bought.most_common():
        when = statistics.median(rounds_of[item])
        yield f"Copies a town: {item}", f"{copies / games / seats:.2f}, around round {when:.0f}"


def _count_choice(state: State, action: Action, counts: Counter[str]) -> None:
    if action.verb == "roll" and state.me.has("train_station"):
        counts["rolls"] += 1
        counts["two dice"] += action.arguments[0] == 2
    elif action.verb == "build":
        dear = set(state.buildable) & (set(LANDMARKS) - {"train_station"})
        counts["could"] += bool(dear)
        counts["put off"] += bool(dear) and action.arguments[0] in CARDS
