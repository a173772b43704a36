"""Tells a worker that lacks a package from a bot that only says so."""

import importlib
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder

from mk_tourney.harness.play.launcher import import_path
from mk_tourney.harness.play.work import Task, TaskResult
from mk_tourney.harness.store import faults_in

_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_NO_SUBMODULE = re.compile(r"cannot import name '(\w+)' from '([\w.]+)'")


def missing_modules(task: Task, outcome: TaskResult) -> dict[str, str]:
    """Return the modules that faults name and this machine lacks, each with a bot that did."""
    claims: dict[str, str] = {}
    for batch, result in zip(task.batches, outcome.results, strict=False):
        for _, bot, fault in faults_in([bot.name for bot in batch.bots], result):
            if found := _NO_MODULE.search(fault.message):
                claims.setdefault(found[1], bot)
            elif found := _NO_SUBMODULE.search(fault.message):
                claims.setdefault(f"{found[2]}.{found[1]}", bot)
    if claims:
        importlib.invalidate_caches()
    return {module: bot for module, bot in claims.items() if not can_find(module)}


def can_find(module: str) -> bool:
    """Say whether a host on this machine would find a module. A bot chose it: import nothing.

    >>> can_find("json.decoder"), can_find("json.nothing"), can_find("sys.path"), can_find(".")
    (True, False, False, False)
    """
    top, *inner = parts = module.split(".")
    if not all(parts):
        return False
    spec = _find_top(top)
    for part in inner:
        if spec is None or not spec.submodule_search_locations:
            return False
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec is not None


def _find_top(name: str) -> ModuleSpec | None:
    for finder in sys.meta_path:
        path = import_path() if isinstance(finder, type) and finder is PathFinder else None
        if spec := finder.find_spec(name, path):
            return spec
    return None
