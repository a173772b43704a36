"""The public figures of a tournament. `leaderboard.json` is a `Board`, field for field.

Every table is drawn from a `Board`, so a store and a cloned folder print the same.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

from mk_tourney.engine import CARDS, LANDMARKS, Rules
from mk_tourney.harness.publish.scrub import last_lines, one_line, without_paths
from mk_tourney.harness.report import Conditions, Entry, Report, Status

_NAME_LENGTH = 64  # a file that failed to load is listed under its stem, whatever that is
_DESCRIPTION_LENGTH = 200
MESSAGE_LENGTH = 600
TRACEBACK_LENGTH = 3000


@dataclass(frozen=True)
class Tournament:
    format: str
    players: int
    rules: dict[str, Any]  # every option, the defaults too
    games_per_table: int
    tables: int
    sampled: bool
    rounds: int | None
    rating: str
    time_limit: float
    memory_limit: int
    trusted: bool
    sandbox: list[str]
    version: str
    title: str | None


@dataclass(frozen=True)
class FaultNote:
    replay: int  # the number that `mk-tourney replay` takes
    seating: list[str]
    game: int  # among the games of its table, from 0
    seat: int
    move: int
    kind: str
    message: str
    traceback: str
    position: dict[str, Any]


@dataclass(frozen=True)
class Estimate:
    """How sure a rating is."""

    low: float
    high: float
    best_rank: int
    worst_rank: int
    p_best: float
    separable_from_next: bool


@dataclass(frozen=True)
class Row:
    rank: int | None
    name: str
    mu: float | None
    sigma: float | None
    games: int
    wins: int
    faults: int
    status: Status
    reason: str | None
    description: str
    estimate: Estimate | None
    mean_turns: float | None
    mean_town: dict[str, float]
    first_faults: list[FaultNote]


@dataclass(frozen=True)
class Board:
    tournament: Tournament
    games: int
    missing_games: int
    games_without_winner: int
    seat_wins: list[int]
    seat_effects: list[float]
    warnings: list[str]
    entries: list[Row]

    @property
    def ranked(self) -> list[Row]:
        return [row for row in self.entries if row.estimate]

    @property
    def unranked(self) -> list[Row]:
        """The bots that are out and, until a game counts, those that are in."""
        return [row for row in self.entries if not row.estimate]

    def with_ties(self) -> Iterator[tuple[Row, bool]]:
        """Yield each ranked bot, and whether it cannot be told from the one above."""
        tied = False
        for row in self.ranked:
            yield row, tied
            tied = row.estimate is not None and not row.estimate.separable_from_next


def board_of(report: Report, *, keep_paths: bool = False) -> Board:
    """Round the figures and tame the bots' text. Only the organiser's terminal may keep paths."""
    scrub: Callable[[str], str] = str if keep_paths else without_paths
    seat_wins = [0] * report.conditions.players
    without_winner = 0
    for (_, winner), games in report.outcomes.items():
        if winner is None:
            without_winner += games
        else:
            seat_wins[winner] += games
    return Board(
        tournament=_tournament(report.conditions),
        games=report.games,
        missing_games=report.missing_games,
        games_without_winner=without_winner,
        seat_wins=seat_wins,
        seat_effects=[_rounded(effect) for effect in report.seat_effects],
        warnings=[one_line(scrub(warning), 2 * MESSAGE_LENGTH) for warning in report.warnings],
        entries=[_row(entry, report, scrub) for entry in report.entries],
    )


def every_option(rules: Rules) -> dict[str, Any]:
    return vars(rules) | {"expansions": list(rules.expansions)}


def _tournament(conditions: Conditions) -> Tournament:
    as_json: dict[str, Any] = {
        "rules": every_option(conditions.rules),
        "sandbox": list(conditions.sandbox),
        "time_limit": float(conditions.time_limit),
    }
    settings = {field.name: getattr(conditions, field.name) for field in fields(Tournament)}
    return Tournament(**(settings | as_json))


def _row(entry: Entry, report: Report, scrub: Callable[[str], str]) -> Row:
    rating = entry.rating
    return Row(
        rank=entry.rank,
        name=one_line(entry.name, _NAME_LENGTH),
        mu=None if rating is None else _rounded(rating.mu),
        sigma=None if rating is None else _rounded(rating.sigma),
        games=entry.games,
        wins=entry.wins,
        faults=entry.faults,
        status=entry.status,
        reason=None if entry.reason is None else one_line(scrub(entry.reason), MESSAGE_LENGTH),
        description=one_line(scrub(entry.description), _DESCRIPTION_LENGTH),
        estimate=None
        if rating is None
        else Estimate(
            low=_rounded(rating.low),
            high=_rounded(rating.high),
            best_rank=rating.best_rank,
            worst_rank=rating.worst_rank,
            p_best=_rounded(rating.p_best),
            separable_from_next=rating.separable_from_next,
        ),
        mean_turns=None if entry.mean_turns is None else _rounded(entry.mean_turns),
        mean_town=_town(entry.mean_town),
        first_faults=list(_fault_notes(entry, report, scrub)),
    )


def _town(copies: Mapping[str, float]) -> dict[str, float]:
    return {item: _rounded(copies[item]) for item in (*CARDS, *LANDMARKS) if copies.get(item)}


def _fault_notes(entry: Entry, report: Report, scrub: Callable[[str], str]) -> Iterator[FaultNote]:
    for index in entry.faulted_games:
        game = report.kept_games[index]
        for fault in game.faults:
            if game.seating[fault.seat] == entry.name:
                yield FaultNote(
                    replay=index + 1,
                    seating=list(game.seating),
                    game=game.number,
                    seat=fault.seat,
                    move=fault.move,
                    kind=fault.kind,
                    message=one_line(scrub(fault.message), MESSAGE_LENGTH),
                    traceback=last_lines(scrub(fault.traceback), TRACEBACK_LENGTH),
                    position=dict(fault.position),
                )


def _rounded(value: float) -> float:
    return round(value, 4) + 0.0  # adding zero turns -0.0 into 0.0
