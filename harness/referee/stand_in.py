"""A player that is no bot: a person, or the opponent in a game that counts for nothing."""

from collections.abc import Callable

from mk_tourney.engine import Action, State, notation
from mk_tourney.harness.hosts.player import Answers, Questions
from mk_tourney.harness.records.entry import Entry, Source


class StandIn:
    """It plays one game at a time, with no clock."""

    cpu_used, memory, is_cold = 0.0, 0, False

    def __init__(self, choose: Callable[[State], Action]) -> None:
        self._choose = choose

    def begin(self, seeds: bytes = b"", is_warm_up: bool = False) -> None:
        pass

    rest = stop = begin

    def answer(self, questions: Questions) -> Answers:
        _, (state,) = questions.states()
        return Answers(notation.read(str(self._choose(state))).to_bytes(4, "little"))


def stand_in(number: int) -> Entry:
    return Entry(f"stand-in {number}", Source("python", "", ""))
