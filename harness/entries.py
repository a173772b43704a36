"""Turns what a host says of its source into bots that can play, and failures that say why not."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mk_tourney.harness.names import MAX_NAME_LENGTH, folded, name_problem
from mk_tourney.harness.play import wire
from mk_tourney.harness.play.work import BotSpec
from mk_tourney.harness.sources import BotSource
from mk_tourney.harness.text import listed

_MAX_BOTS_A_SOURCE = 1000
_LONGEST_DESCRIPTION = 200
_MOST_METHODS = 200


@dataclass(frozen=True)
class LoadFailure:
    name: str
    origin: str
    reason: str
    traceback: str = ""

    @property
    def full_reason(self) -> str:
        """The reason, with the file or plugin where it does not already name that."""
        where = Path(self.origin).name
        return self.reason if where in self.reason else f"{where}: {self.reason}"


def without_clashes(entries: Sequence[BotSpec | LoadFailure]) -> list[BotSpec | LoadFailure]:
    """Return the entries, with a failure in place of each bot that shares its name."""
    namesakes = defaultdict(list)
    for entry in entries:
        if isinstance(entry, BotSpec):
            namesakes[folded(entry.name)].append(entry)
    return [
        _clash(entry, namesakes[folded(entry.name)])
        if isinstance(entry, BotSpec) and len(namesakes[folded(entry.name)]) > 1
        else entry
        for entry in entries
    ]


def read_entries(
    described: object, source: BotSource, fingerprint: str
) -> list[BotSpec | LoadFailure]:
    if not isinstance(described, list) or not described:
        raise wire.garbled("its reply is malformed")
    if len(described) > _MAX_BOTS_A_SOURCE:
        reason = f"it offers more than {_MAX_BOTS_A_SOURCE:,} bots"
        return [LoadFailure(source.stem, source.origin, reason)]
    entries = [_read_entry(item, source, fingerprint) for item in described]
    names = [folded(entry.name) for entry in entries if isinstance(entry, BotSpec)]
    if len(set(names)) == len(names):
        return entries
    classes = defaultdict(list)
    for entry, item in zip(entries, described, strict=True):
        classes[folded(entry.name)].append(wire.clean(item["class"], 80))
    for index, entry in enumerate(entries):
        if isinstance(entry, BotSpec) and names.count(folded(entry.name)) > 1:
            reason = (
                f"the name {entry.name} clashes: the classes "
                f"{' and '.join(classes[folded(entry.name)][:5])} in {source.origin} use it. "
                "Give each a `name`, or start a helper class's name with _"
            )
            entries[index] = LoadFailure(entry.name, source.origin, reason)
    return list(dict.fromkeys(entries))


def _read_entry(item: object, source: BotSource, fingerprint: str) -> BotSpec | LoadFailure:
    match item:
        case {"name": str(name), "class": str(), "description": str(text), "methods": dict(places)}:
            if problem := name_problem(name):
                return LoadFailure(source.stem, source.origin, problem)
            methods = {
                wire.clean(method, 100): wire.clean(str(place), 300)
                for method, place in list(places.items())[:_MOST_METHODS]
            }
            description = " ".join(wire.clean(text, _LONGEST_DESCRIPTION).split())
            shown = unicodedata.normalize("NFC", name)
            return BotSpec(shown, description, fingerprint, source, name, methods)
    raise wire.garbled("its reply is malformed")


def _clash(bot: BotSpec, namesakes: list[BotSpec]) -> LoadFailure:
    others = listed(sorted(other.source.origin for other in namesakes if other is not bot), 4)
    cut = f" (a name keeps {MAX_NAME_LENGTH} characters)" * (len(bot.name) == MAX_NAME_LENGTH)
    reason = f"the name {bot.name} clashes: {bot.source.origin} shares it with {others}{cut}."
    reason += " Rename one."
    return LoadFailure(bot.name, bot.source.origin, reason)
