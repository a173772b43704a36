"""The bulky part of a tournament: who beat whom, the Swiss rounds and the kept games."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from mk_tourney.harness.publish.board import MESSAGE_LENGTH, TRACEBACK_LENGTH, Board
from mk_tourney.harness.publish.scrub import last_lines, one_line, without_paths
from mk_tourney.harness.report import KeptGame, Report


@dataclass(frozen=True)
class Forfeit:
    seat: int
    move: int  # how many moves had been made
    kind: str
    message: str
    traceback: str


@dataclass(frozen=True)
class Game:
    seating: list[str]
    game: int  # among the games of its table, from 0
    winner: int | None
    turns: int
    moves: list[str]
    faults: list[Forfeit]


@dataclass(frozen=True)
class Pairings:
    """One Swiss round. A table maps each bot to its wins there, rematches included."""

    tables: list[dict[str, int]]
    byes: list[str]


@dataclass(frozen=True)
class Details:
    beat: dict[str, dict[str, int]]  # beat[a][b]: the games that a won with b at the table
    rounds: list[Pairings]
    games: list[Game]

    def record(self, name: str, opponent: str) -> tuple[int, int]:
        """Return the wins of each, in the games that they shared."""
        return self.beat.get(name, {}).get(opponent, 0), self.beat.get(opponent, {}).get(name, 0)


@dataclass(frozen=True)
class HeadToHead:
    """The full matrix of ranked bots: `wins[i][j]` is how often bot i won with bot j present."""

    names: list[str]
    wins: list[list[int]]

    @classmethod
    def of(cls, board: Board, details: Details) -> "HeadToHead":
        names = [row.name for row in board.ranked]
        return cls(names, [[details.record(name, other)[0] for other in names] for name in names])


def details_of(report: Report) -> Details:
    return Details(_beat(report), _rounds(report), [game_of(game) for game in report.kept_games])


def _beat(report: Report) -> dict[str, dict[str, int]]:
    beat: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
    for (seating, winner), games in report.outcomes.items():
        if winner is not None:
            losers = beat[seating[winner]]
            for seat, name in enumerate(seating):
                if seat != winner:
                    losers[name] += games
    return {name: dict(sorted(beat[name].items())) for name in sorted(beat)}


def _rounds(report: Report) -> list[Pairings]:
    if not report.swiss_rounds:
        return []
    wins: Counter[tuple[frozenset[str], str]] = Counter()
    for (seating, winner), games in report.outcomes.items():
        if winner is not None:
            wins[frozenset(seating), seating[winner]] += games
    return [
        Pairings(
            [{name: wins[frozenset(table), name] for name in table} for table in played.tables],
            list(played.byes),
        )
        for played in report.swiss_rounds
    ]


def game_of(game: KeptGame) -> Game:
    faults = [
        Forfeit(
            seat=fault.seat,
            move=fault.move,
            kind=fault.kind,
            message=one_line(without_paths(fault.message), MESSAGE_LENGTH),
            traceback=last_lines(without_paths(fault.traceback), TRACEBACK_LENGTH),
        )
        for fault in game.faults
    ]
    return Game(list(game.seating), game.number, game.winner, game.turns, list(game.moves), faults)
