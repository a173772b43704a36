"""Something that was handed in, and where its code is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mk_tourney.harness.records.faults import Fault, FaultKind


@dataclass(frozen=True)
class Source:
    """One thing to import, which may offer several bots."""

    kind: Literal["file", "folder", "plugin"]
    path: str  # absolute; for a plugin its package or module, or "" if that is missing
    origin: str  # for people
    stem: str  # what it is listed under if it fails to load
    installed: bool = False  # a house bot or a plugin
    entry_point: str = ""
    original: str = ""  # what `path` was, before it became a private copy


@dataclass(frozen=True)
class Entry:
    """A bot, with all that a worker needs to load it again; or, with a `fault`, why it is none."""

    name: str
    source: Source
    fingerprint: str = ""
    description: str = ""
    name_in_source: str = ""  # differs from `name` only where two bots of one name must meet
    # The file and line of each of its own methods.
    methods: Mapping[str, tuple[str, int]] = field(default_factory=dict, compare=False)
    fault: Fault | None = None

    @staticmethod
    def refused(source: Source, reason: str, name: str = "") -> "Entry":
        return Entry(name or source.stem, source, fault=Fault(FaultKind.ILLEGAL, reason))

    @property
    def reason(self) -> str:
        """Why it failed to load, with the file or plugin where the fault does not name that."""
        where, message = Path(self.source.origin).name, self.fault.message if self.fault else ""
        return message if where in message else f"{where}: {message}"
