"""What a bot did wrong, and the game that it costs."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from mk_tourney.harness.records.text import clean

LONGEST_TEXTS = (500, 4000, 200)  # of a fault: its message, traceback and module


class FaultKind(StrEnum):
    """The values are stored and published."""

    EXCEPTION = "exception"
    ILLEGAL = "illegal"
    WRONG_TYPE = "wrong_type"
    TIMEOUT = "timeout"
    BLOCKED = "blocked"
    MEMORY = "memory"
    CRASH = "crash"
    PROTOCOL = "protocol"

    @property
    def is_severe(self) -> bool:
        """A severe fault costs the bot its host as well as the game."""
        return self not in (FaultKind.EXCEPTION, FaultKind.ILLEGAL, FaultKind.WRONG_TYPE)

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)


_LABELS = {
    FaultKind.ILLEGAL: "illegal move",
    FaultKind.WRONG_TYPE: "answer of the wrong type",
    FaultKind.TIMEOUT: "out of time",
    FaultKind.MEMORY: "out of memory",
    FaultKind.PROTOCOL: "garbled answer",
}


class Fault(NamedTuple):
    """Its text comes from a stranger's code: escape it."""

    kind: FaultKind
    message: str
    traceback: str = ""
    missing_module: str = ""  # the one that it failed to import, if that was the fault

    def cleaned(self) -> "Fault":
        return Fault(self.kind, *map(clean, self[1:], LONGEST_TEXTS))


class FaultError(Exception):
    """A fault after which a bot cannot go on with any of its games."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


@dataclass(frozen=True)
class Forfeit:
    """A seat that a fault has put out of its game."""

    seat: int
    move: int  # how many moves had been made
    kind: FaultKind
    message: str
    traceback: str
    position: dict[str, Any] = field(default_factory=dict)

    @property
    def cause(self) -> str:
        return f"{self.kind.label}: {self.message}" if self.message else self.kind.label
