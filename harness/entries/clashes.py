"""Gives each entry a name of its own."""

import hashlib
import itertools
import os
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mk_tourney.harness.entries.names import MAX_NAME_LENGTH, folded, house_names
from mk_tourney.harness.records.entry import Entry

_SUFFIX_LENGTH = 4


def with_own_names(entries: Sequence[Entry], chosen: Mapping[Entry, str]) -> list[Entry]:
    """Take the organiser's `chosen` names, and tell namesakes apart. House bots keep theirs.

    In a class, a name that is only a default always gets its suffix. So it does not change when
    a late entry brings a namesake.
    """
    names = {entry: chosen.get(entry) or _public_name(entry) for entry in entries}
    times = Counter(map(folded, names.values()))
    # Dice depend on names, so an entry that fails to load must not rename a bot.
    bots = Counter(folded(name) for entry, name in names.items() if not entry.fault)
    taken = set(times)
    for entry in sorted(entries, key=lambda entry: (entry.source.owner, entry.source.origin)):
        name, source = names[entry], entry.source
        is_default = (
            source.student
            and entry not in chosen
            and folded(name) in {"bot", "entry", *house_names()}
        )
        if not source.is_house and (
            is_default or (times if entry.fault else bots)[folded(name)] > 1
        ):
            suffixed = (
                _suffixed(name, f"{source.owner}{'+' * tries}") for tries in itertools.count()
            )
            names[entry] = next(new for new in suffixed if folded(new) not in taken)
            taken.add(folded(names[entry]))
    return [replace(entry, name=names[entry]) for entry in entries]


def _public_name(entry: Entry) -> str:
    return entry.name if entry.source.anonymous(entry.name) == entry.name else "bot"


def _suffixed(name: str, owner: str) -> str:
    digest = hashlib.sha256(os.fsencode(unicodedata.normalize("NFC", owner))).digest()
    # Letters, so that it cannot be mistaken for a student's number.
    suffix = "".join("bcdfghjkmnpqrstv"[byte % 16] for byte in digest[:_SUFFIX_LENGTH])
    return f"{name[: MAX_NAME_LENGTH - _SUFFIX_LENGTH - 1]}-{suffix}"
