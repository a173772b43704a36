"""Keeps bots repeatable that draw from the global generators of `random` and `numpy.random`."""

import random
import re
import sys
from collections.abc import Callable

from mk_tourney.harness.sources import BotSource, code_of

_USES_RANDOM = re.compile(rb"\bimport\b[^\n#]*\brandom\b|\bfrom\s+random\b")
_USES_NUMPY_RANDOM = re.compile(rb"\b(np|numpy)\.random\b|\bfrom\s+numpy\b[^\n#]*\brandom\b")


def reseed_all(seed: int) -> None:
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed((seed + (seed >> 64) * 0x9E3779B1) & 0xFFFFFFFF)


def reseeder_for(source: BotSource) -> Callable[[int], None] | None:
    """Return what to call before each decision of a bot whose own code names a global generator.

    Its games then come out the same however they are grouped, and whoever shares its process.
    Seeding takes longer than most decisions, so other bots are reseeded only once a group.
    """
    code = code_of(source)
    if any(map(_USES_NUMPY_RANDOM.search, code)):
        import numpy.random  # noqa: F401  it must be there to be seeded before the bot's first use

        return reseed_all
    return random.seed if any(map(_USES_RANDOM.search, code)) else None
