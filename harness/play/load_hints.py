"""How to mend the commonest reasons that a bot fails to load."""

from pathlib import Path

from mk_tourney.harness.sources import BotSource

NO_BOT = "it offers no bot"
_NOT_UTF8 = ("null bytes", "'utf-8' codec can't decode", "Non-UTF-8 code", "encoding declaration")


def hint_for(message: str, source: BotSource) -> str | None:
    is_folder = source.kind == "folder"
    if NO_BOT in message and is_folder:
        return (
            "a folder with __init__.py is one bot: define or import its class there, as in "
            "`from .bot import Mine`. For a folder of several bots, delete __init__.py"
        )
    if NO_BOT in message:
        return "define a subclass of mk_tourney.bots.Bot"
    if "UnicodeDecodeError" not in message and any(sign in message for sign in _NOT_UTF8):
        return "save the file as UTF-8"
    neighbour = _missing_neighbour(message, source)
    if neighbour and is_folder:
        return f"write `from . import {neighbour}`"
    if neighbour or ("relative import" in message and not is_folder):
        return "to use helpers, make the bot a folder with __init__.py, and `from . import` them"
    return None


def _missing_neighbour(message: str, source: BotSource) -> str | None:
    missing = message.rpartition("No module named ")[2].strip("'")
    folder = Path(source.path) if source.kind == "folder" else Path(source.path).parent
    return missing if missing.isidentifier() and (folder / f"{missing}.py").exists() else None
