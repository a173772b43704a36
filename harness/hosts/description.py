"""Asks a host which bots its source offers, and turns the answer into entries."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from mk_tourney.harness.entries.names import folded, name_problem
from mk_tourney.harness.hosts import wire
from mk_tourney.harness.hosts.launcher import Launcher
from mk_tourney.harness.hosts.process import HostProcess
from mk_tourney.harness.records.entry import Entry, Source
from mk_tourney.harness.records.faults import FaultError
from mk_tourney.harness.records.text import clean

_MAX_BOTS_A_SOURCE = 1000
_LONGEST_DESCRIPTION = 200
_MOST_METHODS = 200


@dataclass(frozen=True)
class _Offer:
    name: str
    class_name: str
    description: str
    methods: dict[str, tuple[str, int]]


def entries_in(source: Source, fingerprint: str, launcher: Launcher, log: bytearray) -> list[Entry]:
    host = HostProcess(launcher, source, log)
    try:
        offers = wire.read_json(host.load(None), list[_Offer])
        if not offers:
            raise wire.garbled("its reply is malformed")
    except FaultError as error:
        return [Entry(source.stem, source, fault=error.fault)]
    finally:
        host.end()
    if len(offers) > _MAX_BOTS_A_SOURCE:
        return [Entry.refused(source, f"it offers more than {_MAX_BOTS_A_SOURCE:,} bots")]
    classes = defaultdict(list)
    for offer in offers:
        classes[folded(offer.name)].append(clean(offer.class_name, 80))
    entries = [_entry(offer, classes[folded(offer.name)], source, fingerprint) for offer in offers]
    return list(dict.fromkeys(entries))


def _entry(offer: _Offer, namesakes: list[str], source: Source, fingerprint: str) -> Entry:
    if problem := name_problem(offer.name):
        return Entry.refused(source, problem)
    name = unicodedata.normalize("NFC", offer.name)
    if len(namesakes) > 1:
        reason = (
            f"the name {name} clashes: the classes {' and '.join(namesakes[:5])} in "
            f"{source.origin} use it. Give each a `name`, or start a helper class's name with _"
        )
        return Entry.refused(source, reason, name)
    methods = {
        clean(method, 100): (clean(file, 300), line)
        for method, (file, line) in list(offer.methods.items())[:_MOST_METHODS]
    }
    description = " ".join(clean(offer.description, _LONGEST_DESCRIPTION).split())
    return Entry(name, source, fingerprint, description, offer.name, methods)
