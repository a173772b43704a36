"""Something that was handed in, and where its code is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mk_tourney.harness.records.faults import Fault, FaultKind
from mk_tourney.harness.records.masking import masked
from mk_tourney.harness.records.parameter import Parameter, Values


@dataclass(frozen=True)
class Source:
    """One thing to load, which may offer several bots."""

    kind: Literal["python", "program", "plugin"]
    origin: str  # for the organiser alone
    stem: str  # its bot's name, unless that has one of its own
    path: str = ""  # the private copy of its files; for a plugin, of its package or module
    main: str = ""  # the file there that holds the bot, or its bot.toml; a plugin's entry point
    original: str = ""  # the folder or file that `path` is a copy of, if there is just one
    installed: bool = False  # a house bot or a plugin
    owner: str = ""  # tells it from its namesakes, and stays the same from run to run
    # In a class's download: the student's names and numbers, which must not be published.
    student: tuple[str, ...] = ()

    @property
    def is_house(self) -> bool:
        return self.installed and self.kind != "plugin"

    def anonymous(self, text: str) -> str:
        return masked(text, self.student) if self.student else text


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
    language: str = "Python"
    fault: Fault | None = None
    parameters: tuple[Parameter, ...] = field(default=(), compare=False)
    values: Values = field(default_factory=dict, compare=False)  # those that a variant sets

    @property
    def fingerprint_of_files(self) -> str:
        """A variant's fingerprint is this, a + and a hash of its values."""
        return self.fingerprint.partition("+")[0]

    @staticmethod
    def refused(source: Source, reason: str, name: str = "") -> "Entry":
        return Entry(name or source.stem, source, fault=Fault(FaultKind.ILLEGAL, reason))

    @property
    def reason(self) -> str:
        """Why it failed to load, with the file or plugin where the fault does not name that."""
        message = self.fault.message if self.fault else ""
        where = self.source.origin if self.source.installed else Path(self.source.main).name
        return self.source.anonymous(message if where in message else f"{where}: {message}")
