"""One number a seat, cheap enough to make one for every position of a search."""

import mk_tourney.engine.bits as bits
from mk_tourney.bots.evaluator.layers import zeros


class Chances:
    def add(self, other: "Chances", weight: float) -> None:
        for seat in range(self.seats):
            self.of[seat] += weight * other.of[seat]

    def as_tuple(self) -> tuple[float, ...]:
        return tuple([self.of[seat] for seat in range(self.seats)])

    def clear(self, seats: int) -> None:
        self.seats: int = seats
        if not bits.COMPILED:  # the C array is already there, and zero
            self.of: list[float] = zeros(seats)


def zero(seats: int) -> Chances:
    chances: Chances = Chances.__new__(Chances)
    chances.clear(seats)
    return chances
