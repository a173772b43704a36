"""Notices, inside a host, which of a bot's global variables change from game to game."""

import contextlib
import sys
from collections import deque
from collections.abc import Iterator
from types import ModuleType
from typing import Any

_SIMPLE = (bool, int, float, str, bytes, tuple, frozenset, type(None))
_CONTAINERS = (list, dict, set, deque, bytearray)
_LARGEST_COMPARED = 1000  # items; past that, only a change of length shows
_MOST_NAMES = 10


class GlobalVariables:
    """The module and class variables in the files under `root`."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._seen: dict[str, object] | None = None

    def changed(self) -> list[str]:
        """Return the names of those that differ from the last call; at the first, none."""
        before, self._seen = self._seen, {}
        for name, value in self._variables():
            with contextlib.suppress(Exception):  # a bot's own __repr__ may raise
                self._seen[name] = _summary(value)
        if before is None:
            return []
        return [name for name, now in self._seen.items() if now != before.get(name)][:_MOST_NAMES]

    def _variables(self) -> Iterator[tuple[str, object]]:
        for module in list(sys.modules.values()):
            file = vars(module).get("__file__") if type(module) is ModuleType else None
            if not f"{file}/".startswith(f"{self._root}/"):
                continue
            for name, value in list(vars(module).items()):
                if isinstance(value, type) and value.__module__ == module.__name__:
                    own = vars(value).items()
                    yield from ((f"{name}.{key}", item) for key, item in own if key[:2] != "__")
                elif not name.startswith("__"):
                    yield name, value


def _summary(value: Any) -> object:
    if "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray):
        return value.shape, hash(value.flat[: 100 * _LARGEST_COMPARED].tobytes())
    if isinstance(value, _CONTAINERS):
        return len(value) if len(value) > _LARGEST_COMPARED else repr(value)
    return repr(value) if isinstance(value, _SIMPLE) else None
