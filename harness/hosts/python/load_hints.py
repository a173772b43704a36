"""How to mend the commonest reasons that a bot fails to load."""

from importlib.util import decode_source
from pathlib import Path

from mk_tourney.harness.entries.files import code_of
from mk_tourney.harness.records.entry import Source


class NoBot(LookupError):
    """The code was imported, and offers no bot."""


def hint_for(error: BaseException, source: Source) -> str | None:
    is_folder = source.kind == "folder"
    if isinstance(error, NoBot) and is_folder:
        return (
            "a folder with __init__.py is one bot: define or import its class there, as in "
            "`from .bot import Mine`. For a folder of several bots, delete __init__.py"
        )
    if isinstance(error, NoBot):
        return "define a subclass of mk_tourney.bots.Bot"
    if isinstance(error, SyntaxError | ValueError) and not all(map(_is_text, code_of(source))):
        return "save the file as UTF-8"
    if not isinstance(error, ImportError) or source.kind == "plugin":
        return None
    if is_folder:
        is_beside = Path(source.path, f"{error.name}.py").exists()
        return f"write `from . import {error.name}`" if is_beside else None
    return "if that is your own module, make the bot a folder with __init__.py"


def _is_text(code: bytes) -> bool:
    try:
        return "\0" not in decode_source(code)
    except (SyntaxError, ValueError):
        return False
