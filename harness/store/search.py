"""What a search of the store's games asks for, and what it finds."""

from collections.abc import Collection
from typing import NamedTuple

_SAME_GAME = "WHERE (table_id, number) = (games.table_id, games.number)"
_HAS_MOVES = f"(packed_moves IS NOT NULL OR EXISTS (SELECT 1 FROM moves {_SAME_GAME}))"
FOUND_COLUMNS = (
    f"number, seating, winner, turns, {_HAS_MOVES}, (SELECT by_seat FROM luck {_SAME_GAME})"
)


class Wanted(NamedTuple):
    winners: Collection[int | None] | None = (
        None  # indices at the table; None among them for nobody
    )
    has_fault: bool = False
    has_moves: bool = False

    @property
    def sql(self) -> str:
        conditions = [_HAS_MOVES] * self.has_moves
        if self.winners is not None:
            digits = "".join("-" if bot is None else f"{bot:d}" for bot in self.winners)
            conditions.append(f"instr('{digits}', ifnull(substr(seating, winner + 1, 1), '-'))")
        if self.has_fault:
            conditions.append("number IN (SELECT number FROM faults WHERE table_id = ?1)")
        return "".join(f"AND {condition} " for condition in conditions)


ANY_GAME = Wanted()


class Found(NamedTuple):
    number: int
    seating: str  # as in GameRow
    winner: int | None
    turns: int
    has_moves: bool
    packed_luck: bytes | None
