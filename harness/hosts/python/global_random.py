"""Keeps bots repeatable that draw from the global generators of `random` and `numpy.random`.

Their games come out the same however they are grouped if the generators are seeded before each
decision. That takes longer than most decisions, so games in step do it only for a bot whose own
code names a generator. Any other use, through a library say, is caught by `were_used`.
"""

import random
import re
import sys
from typing import Any

from mk_tourney.harness.entries.files import code_of
from mk_tourney.harness.records.entry import Source

_NAMES_RANDOM = re.compile(rb"\bimport\b[^\n#]*\brandom\b|\bfrom\s+random\b")
_NAMES_NUMPY_RANDOM = re.compile(rb"\b(np|numpy)\.random\b|\bfrom\s+numpy\b[^\n#]*\brandom\b")

_twins: dict[Any, Any] = {}  # a generator in the same state, by the module of each global one


def is_named_in(source: Source) -> bool:
    code = code_of(source)
    if any(map(_NAMES_NUMPY_RANDOM.search, code)):
        import numpy.random  # noqa: F401  it must be there to be seeded before the bot's first use

        return True
    return any(map(_NAMES_RANDOM.search, code))


def reseed(seed: int) -> None:
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed((seed + (seed >> 64) * 0x9E3779B1) & 0xFFFFFFFF)


def were_used() -> bool:
    """Say whether anything has drawn from the generators, or seeded them, since the last call."""
    used = False
    for module in random, sys.modules.get("numpy.random"):
        if module and (module not in _twins or module.random() != _twins[module].random()):
            module.seed(0)
            _twins[module] = random.Random(0) if module is random else module.RandomState(0)
            used = True
    return used
