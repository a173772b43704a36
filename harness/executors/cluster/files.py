"""Gives a worker its own copy of each bot: shipped, or found in its installation."""

import dataclasses
import importlib
from pathlib import Path

from mk_tourney.harness.entries import sources
from mk_tourney.harness.entries.files import copied_files, fingerprint, write_copy
from mk_tourney.harness.executors.cluster.messages import BotFiles
from mk_tourney.harness.executors.tasks import Task
from mk_tourney.harness.records.entry import Entry, Source
from mk_tourney.harness.records.errors import TourneyError


def pack(bot: Entry) -> BotFiles:
    return BotFiles(
        bot.source, {name: path.read_bytes() for name, path in copied_files(bot.source).items()}
    )


def bots_of(task: Task) -> dict[Source, Entry]:
    """Return a bot for each source in a task."""
    return {bot.source: bot for batch in task.batches for bot in batch.bots}


class BotCopies:
    """The bots that one run has on one worker."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Source, Source] = {}  # by the coordinator's sources

    def unpack(self, sent: BotFiles) -> None:
        self._copies[sent.source] = write_copy(sent.source, sent.files.items(), self._folder)

    def lacking(self, task: Task) -> tuple[Source, ...]:
        """Return the sources that must be shipped before a task can be played."""
        return tuple(s for s in bots_of(task) if not s.installed and s not in self._copies)

    def localised(self, task: Task) -> Task:
        """Return the task with this worker's copies in place of the coordinator's."""
        for source, bot in bots_of(task).items():
            if source not in self._copies:
                self._copies[source] = _installed_copy(bot, self._folder)
        batches = [
            dataclasses.replace(batch, bots=tuple(map(self._localised_bot, batch.bots)))
            for batch in task.batches
        ]
        return dataclasses.replace(task, batches=tuple(batches))

    def _localised_bot(self, bot: Entry) -> Entry:
        return dataclasses.replace(bot, source=self._copies[bot.source])


def _installed_copy(bot: Entry, folder: Path) -> Source:
    importlib.invalidate_caches()  # it may have been installed since the worker started
    wanted = bot.source
    if wanted.kind == "plugin":
        what = f"the {wanted.origin}, which holds {bot.name}"
        found = [s for s in sources.plugin_submissions() if s.source.main == wanted.main]
    else:
        what = f"the house bot {bot.name}"
        found = [s for s in sources.house_submissions() if s.source.stem == wanted.stem]
    if not found or not found[0].source.path:
        raise TourneyError(f"it lacks {what}. Install that there.")
    if fingerprint(copy := found[0].copied_to(folder)) != bot.fingerprint_of_files:
        raise TourneyError(f"it has another version of {what}. Install the same one there.")
    return copy
