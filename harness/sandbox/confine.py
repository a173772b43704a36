"""Confines a process with whichever of Landlock, seccomp and resource limits the system has."""

import contextlib
import os
import resource
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from mk_tourney.harness.sandbox.file_access import FileAccess

LAYERS = ("landlock", "seccomp", "limits")

_MOST_OPEN_FILES = 64
_WITHOUT = {
    "landlock": "read your files, the store and its seed among them",
    "seccomp": "start processes and open sockets",
    "limits": "use any amount of memory",
}


class Sandbox:
    """Made once, before forking, because the libraries cannot be loaded once confined."""

    def __init__(self, access: FileAccess) -> None:
        self._access = access
        self._filter: Any = None
        held = {"landlock": _works(lambda: _restrict_files(FileAccess()))}
        with contextlib.suppress(ImportError, RuntimeError, OSError):  # no libseccomp, or no Linux
            from mk_tourney.harness.sandbox import syscalls

            self._filter = syscalls.build_filter(held["landlock"])
        held["seccomp"] = self._filter is not None and _works(self._restrict_calls)
        held["limits"] = _works(partial(_limit_resources, 1024))
        self.layers = tuple(layer for layer in LAYERS if held[layer])

    def confine(self, own_files: Path | None, memory_limit: int) -> None:
        """Confine this process for good. It must have no other thread yet."""
        if own_files:
            self._access.allow(own_files)
        if "limits" in self.layers:
            _limit_resources(memory_limit)
        if "landlock" in self.layers:
            _restrict_files(self._access)
        if "seccomp" in self.layers:
            self._restrict_calls()

    def _restrict_calls(self) -> None:
        from mk_tourney.harness.sandbox import syscalls

        syscalls.enforce(self._filter)


def shortfall(layers: Iterable[str]) -> str | None:
    """Say what bots can do for lack of layers, if any is missing."""
    missing = [layer for layer in LAYERS if layer not in layers]
    if not missing:
        return None
    dangers = "; ".join(_WITHOUT[layer] for layer in missing)
    return f"the sandbox lacks {' and '.join(missing)} on this system, so bots can {dangers}"


def _works(confine: Callable[[], None]) -> bool:
    """Try a layer for real, in a child: having the library proves nothing about the kernel."""
    if sys.platform != "linux":
        return False
    with contextlib.suppress(ImportError):
        import landlockpy  # noqa: F401  imported here, it is there in every child

    child = os.fork()
    if child == 0:
        try:
            confine()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _restrict_files(allowed: FileAccess) -> None:
    from landlockpy import AccessFS, Ruleset, Scope

    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        grants = [
            *((path, AccessFS.READ_FILE) for path in allowed.whole),
            *((path, AccessFS.READ_DIR) for path in allowed.listable),
            (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE),
        ]
        for path, access in grants:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                rules.allow_path(path, access)
        rules.restrict()


def _limit_resources(memory_limit: int) -> None:
    # The limit is on address space, of which Python and numpy have already reserved much.
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    limits = {
        resource.RLIMIT_AS: pages * resource.getpagesize() + (memory_limit << 20),
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
    }
    for kind, most in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (most, most))
