"""Tells a worker that lacks a package from a bot that only says so."""

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder

from mk_tourney.harness.executors.tasks import TaskResult
from mk_tourney.harness.hosts.launcher import import_path


def missing_modules(outcome: TaskResult) -> dict[str, str]:
    """Return the modules that faults name and this machine lacks, each with a bot that did."""
    claims = {m: bot for result in outcome.results for m, bot in result.missing_modules.items()}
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
