"""Finds methods that were meant to override one of `Bot`'s, and so are never called."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.harness.play.work import BotSpec
from mk_tourney.harness.sources import code_of

_OVERRIDES = ("decide", "__init__", *(question.method for question in QUESTIONS.values()))
_ORDINARY_DUNDER = re.compile(r"__(?!in[a-z]{1,2}__)\w+__")


def misspelt_overrides(bot: BotSpec) -> Iterator[str]:
    """Yield a warning for each method that nothing calls and whose name is near an override's."""
    code = b"\n".join(code_of(bot.source)).decode(errors="replace")
    for name, place in bot.methods.items():
        if name in _OVERRIDES or _ORDINARY_DUNDER.fullmatch(name):
            continue
        if re.search(rf"""[."']{re.escape(name)}\b""", code):  # a helper
            continue
        free = [override for override in _OVERRIDES if override not in bot.methods]
        nearest = get_close_matches(name.casefold(), free, n=1, cutoff=0.6)
        nearest = nearest or [override for override in free if override == f"choose_{name}"]
        if nearest:
            where = place.rpartition(", in ")[0].removeprefix("File ").replace('"', "")
            yield f"{where}: nothing calls {name}. Did you mean {nearest[0]}?"
