"""Bots that share a name."""

from collections import defaultdict
from collections.abc import Sequence

from mk_tourney.harness.entries.names import MAX_NAME_LENGTH, folded
from mk_tourney.harness.records.entry import Entry
from mk_tourney.harness.records.text import listed


def without_clashes(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, with a refusal in place of each bot that shares its name."""
    namesakes = defaultdict(list)
    for entry in entries:
        if not entry.fault:
            namesakes[folded(entry.name)].append(entry)
    return [
        _clash(entry, namesakes[folded(entry.name)])
        if not entry.fault and len(namesakes[folded(entry.name)]) > 1
        else entry
        for entry in entries
    ]


def _clash(bot: Entry, namesakes: list[Entry]) -> Entry:
    others = listed(sorted(other.source.origin for other in namesakes if other is not bot), 4)
    cut = f" (a name keeps {MAX_NAME_LENGTH} characters)" * (len(bot.name) == MAX_NAME_LENGTH)
    reason = f"the name {bot.name} clashes: {bot.source.origin} shares it with {others}{cut}."
    return Entry.refused(bot.source, f"{reason} Rename one.", bot.name)
