"""Imports a source and asks it for its bots through pluggy. This runs strangers' code."""

import inspect
import itertools
import sys
from collections.abc import Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from mk_tourney.bots import Bot, hookimpl, hooks
from mk_tourney.harness.entries.names import tidy
from mk_tourney.harness.hosts.python import global_random
from mk_tourney.harness.hosts.python.answerer import Answerer
from mk_tourney.harness.hosts.python.load_hints import NoBot, hint_for
from mk_tourney.harness.hosts.python.tracebacks import from_exception, short_path
from mk_tourney.harness.records.entry import Source
from mk_tourney.harness.records.faults import Fault, FaultError, FaultKind

_module_numbers = itertools.count()


class _Adapter:
    """The plugin for code that has no hook of its own."""

    def __init__(self, offered: Iterable[type[Bot]]) -> None:
        self._offered = list(offered)

    @hookimpl
    def mk_tourney_bots(self) -> Iterable[type[Bot]]:
        return self._offered


def describe(source: Source) -> list[dict[str, Any]]:
    """Return the name, description and methods of each bot, or raise FaultError."""
    return [
        {
            "name": name if isinstance(name, str) else repr(name),
            "class_name": bot.__name__,
            "description": _description(bot),
            "methods": _methods(bot, source),
        }
        for name, bot in _load(source)
    ]


def answerer_for(
    source: Source, name: str, time_limit: float, foreground: bool = False
) -> Answerer:
    """Load a source afresh, to play the bot of this name, or raise FaultError."""
    uses_global_random = global_random.is_named_in(source)
    for offered_name, bot in _load(source):
        if offered_name == name:
            bot.name = name
            return Answerer(bot, source.path, time_limit, uses_global_random, foreground)
    raise FaultError(Fault(FaultKind.CRASH, f"its source no longer offers a bot named {name}"))


def _load(source: Source) -> list[tuple[object, type[Bot]]]:
    global_random.reseed(0)
    try:
        bots = _ask_for_bots(_import(source))
        return [(vars(bot).get("name", _default_name(bot, source)), bot) for bot in bots]
    except BaseException as error:
        fault, hint = from_exception(error, source.path), hint_for(error, source)
    raise FaultError(fault._replace(message=f"{fault.message} ({hint})") if hint else fault)


def _import(source: Source) -> Any:
    path = Path(source.path)
    if source.kind != "plugin":
        # A private name and no entry in sys.path: a bot called random.py shadows nothing.
        return _import_as(f"_mk_tourney_bot_{next(_module_numbers)}", path)
    from importlib.metadata import EntryPoint  # slow to import, and only plugins need it

    point = EntryPoint("", source.entry_point, hooks.PROJECT)
    if source.path and (
        path.is_dir() or path.suffix == ".py"
    ):  # so that the private copy is the one that loads
        parts = point.module.split(".")
        package = ".".join(parts[: parts.index(path.stem) + 1]) if path.stem in parts else parts[0]
        if package not in sys.modules:
            _import_as(package, path)
    return point.load()


def _import_as(name: str, path: Path) -> ModuleType:
    file = str(path / "__init__.py" if path.is_dir() else path)
    loader = SourceFileLoader(name, file)
    spec = spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    loaded = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(loaded)
    return loaded


def _ask_for_bots(plugin: Any) -> list[type[Bot]]:
    # A manager for each plugin, because one hook that raises loses the results of all.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    if _is_bot(plugin):
        manager.register(_Adapter([plugin]))
    else:
        manager.register(plugin() if isinstance(plugin, type) else plugin)
        manager.check_pending()
    if not manager.hook.mk_tourney_bots.get_hookimpls() and isinstance(plugin, ModuleType):
        manager.register(_Adapter(_defined_in(plugin)))
    bots = [bot for offered in manager.hook.mk_tourney_bots() for bot in offered]
    for bot in bots:
        if not _is_bot(bot):
            raise TypeError(f"mk_tourney_bots must return subclasses of Bot, not {bot!r}")
    if not bots:
        raise NoBot("it offers no bot")
    return list(dict.fromkeys(bots))


def _defined_in(module: ModuleType) -> list[type[Bot]]:
    return [
        value
        for key, value in vars(module).items()
        if _is_bot(value)
        and f"{value.__module__}.".startswith(f"{module.__name__}.")
        and not key.startswith("_")
        and not value.__name__.startswith("_")
    ]


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and value is not Bot


def _default_name(bot: type[Bot], source: Source) -> str:
    return tidy(bot.__module__.rpartition(".")[2]) if source.kind == "plugin" else source.stem


def _description(bot: type[Bot]) -> str:
    text = bot.__doc__ or getattr(sys.modules.get(bot.__module__), "__doc__", None)
    return text.strip().partition("\n")[0] if isinstance(text, str) else ""


def _methods(bot: type[Bot], source: Source) -> dict[str, tuple[str, int]]:
    places = {}
    for owner in reversed(bot.__mro__):
        for name, value in vars(owner).items():
            function = inspect.unwrap(value) if inspect.isroutine(value) else None
            if owner not in Bot.__mro__ and inspect.isfunction(function):
                file = short_path(function.__code__.co_filename, source.path)
                places[name] = file, function.__code__.co_firstlineno
    return places
