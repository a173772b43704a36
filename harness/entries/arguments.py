"""What a BOT argument stands for, if it is a path."""

from pathlib import Path

from mk_tourney.engine.errors import did_you_mean
from mk_tourney.harness.entries import sources
from mk_tourney.harness.entries.names import folded, house_names, name_problem
from mk_tourney.harness.entries.sources import real_path
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.errors import UsageError


def is_path(argument: str, base: Path = Path()) -> bool:
    """Tell a file or folder from a bot's name. A bare word is a folder only if that holds bots."""
    if name_problem(argument):
        return True
    if folded(argument) in house_names() or not (base / argument).is_dir():
        return False
    try:
        return bool(sources.sources_at(base / argument))
    except OSError:
        return True  # reading it as a folder will say why


def sources_of(argument: str) -> list[Source]:
    path = Path(argument)
    try:
        if not argument or not path.exists():
            nearby = [str(e) for e in path.parent.glob("*") if e.is_dir() or sources.is_entry(e)]
            hint = did_you_mean(argument, nearby) or did_you_mean(argument, house_names())
            if "\\" in argument:
                hint = ": write / between folders"
            elif "*" in argument:
                hint = ": name the folder in place of a pattern"
            raise UsageError(f"there is no bot, file or folder {argument!r}{hint}.")
        if not path.is_dir() and path.suffix.lower() != ".py":
            hint = " For settings, use --config." if path.suffix.lower() == ".toml" else ""
            raise UsageError(f"{argument} is not a bot: give a .py file or a folder.{hint}")
        offered = sources.sources_at(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {argument[:200]!r}: {error.args[-1]}.") from None
    if not offered and real_path(path).parts[-2:] != sources.SUBMITTED.parts:
        raise no_bots_in(argument)
    return offered


def no_bots_in(folder: str) -> UsageError:
    return UsageError(
        f"the folder {folder} holds no bots: no .py file, and no folder with an __init__.py."
    )
