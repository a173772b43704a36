"""Finds methods that were meant to override one of `Bot`'s, and so are never called."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from mk_tourney.bots.questions import QUESTIONS
from mk_tourney.harness.entries.files import code_of
from mk_tourney.harness.records.entry import Entry

_OVERRIDES = ("decide", "__init__", *(question.method for question in QUESTIONS.values()))
_ORDINARY_DUNDER = re.compile(r"__(?!in[a-z]{1,2}__)\w+__")


def misspelt_overrides(bot: Entry) -> Iterator[str]:
    """Yield a warning for each method that nothing calls and whose name is near an override's."""
    code = b"\n".join(code_of(bot.source)).decode(errors="replace")
    for name, (file, line) in bot.methods.items():
        if name in _OVERRIDES or _ORDINARY_DUNDER.fullmatch(name):
            continue
        if re.search(rf"""[."']{re.escape(name)}\b""", code):  # a helper
            continue
        free = {_stem(override): override for override in _OVERRIDES if override not in bot.methods}
        nearest = get_close_matches(_stem(name), free, n=1, cutoff=0.7)
        if nearest or name.casefold().startswith("choose"):
            hint = (
                f"Did you mean {free[nearest[0]]}?" if nearest else "help(Bot) lists the methods."
            )
            yield f"{file}, line {line}: nothing calls {name}. {hint}"


def _stem(method: str) -> str:
    """
    >>> _stem("choose_build"), _stem("choseBuild"), _stem("_init_")
    ('build', 'build', 'init')
    """
    return re.sub("^cho+se?|_", "", method.casefold())
