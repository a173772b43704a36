"""Gives a worker its own copy of each bot: shipped, or found in its installation."""

import dataclasses
import importlib
import tempfile
from pathlib import Path

from mk_tourney.harness import sources
from mk_tourney.harness.errors import TourneyError
from mk_tourney.harness.play.arena import require_unchanged
from mk_tourney.harness.play.cluster_messages import Parcel
from mk_tourney.harness.play.work import BotSpec, Task
from mk_tourney.harness.sources import BotSource


def pack(bot: BotSpec) -> Parcel:
    try:
        files = {name: path.read_bytes() for name, path in sources.files_of(bot.source).items()}
    finally:
        require_unchanged(bot)  # which also explains a file that has gone
    return Parcel(bot.source, files)


def bots_of(task: Task) -> dict[BotSource, BotSpec]:
    """Return a bot for each source in a task."""
    return {bot.source: bot for batch in task.batches for bot in batch.bots}


class Shelf:
    """The bots that one run has on one worker."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[BotSource, BotSource] = {}  # by the coordinator's sources

    def unpack(self, parcel: Parcel) -> None:
        # Under its own name, which shows in faults, and apart from any namesake.
        source = parcel.source
        place = Path(tempfile.mkdtemp(dir=self._folder), Path(source.path).name)
        for name, content in parcel.files.items():
            file = place / name if source.kind == "folder" else place
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        self._copies[source] = dataclasses.replace(source, path=str(place))

    def lacking(self, task: Task) -> tuple[BotSource, ...]:
        """Return the sources that must be shipped before a task can be played."""
        return tuple(s for s in bots_of(task) if not s.installed and s not in self._copies)

    def localised(self, task: Task) -> Task:
        """Return the task with this worker's copies in place of the coordinator's."""
        for source, bot in bots_of(task).items():
            if source not in self._copies:
                self._copies[source] = _installed_copy(bot)
        batches = [
            dataclasses.replace(batch, bots=tuple(map(self._localised_bot, batch.bots)))
            for batch in task.batches
        ]
        return dataclasses.replace(task, batches=tuple(batches))

    def _localised_bot(self, bot: BotSpec) -> BotSpec:
        return dataclasses.replace(bot, source=self._copies[bot.source])


def _installed_copy(bot: BotSpec) -> BotSource:
    importlib.invalidate_caches()  # it may have been installed since the worker started
    wanted = bot.source
    if wanted.kind == "plugin":
        what = f"the {wanted.origin}, which holds {bot.name}"
        found = [s for s in sources.plugin_sources() if s.entry_point == wanted.entry_point]
    else:
        what = f"the house bot {bot.name}"
        found = [s for s in sources.house_sources() if s.stem == wanted.stem]
    if not found or not found[0].path:
        raise TourneyError(f"it lacks {what}. Install that there.")
    if sources.fingerprint(found[0]) != bot.fingerprint:
        raise TourneyError(f"it has another version of {what}. Install the same one there.")
    return found[0]
