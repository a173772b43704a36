"""Lets long work go on when nobody reads its output any more."""

import io
import os
import signal
import stat
import sys
from typing import Any


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return os.write(self.fileno(), data)
        except OSError:
            # A full disk under `> results.txt` is still an error.
            if stat.S_ISREG(os.fstat(self.fileno()).st_mode) and self.fileno() == 1:
                raise
            return len(data)


def outlive_the_terminal() -> None:
    """From now on, a closed pipe, window or connection stops nothing. Workers inherit this."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    for name, descriptor in ("stdout", 1), ("stderr", 2):
        stream = getattr(sys, name)
        if stream is not None and stream is getattr(sys, f"__{name}__"):
            raw = io.BufferedWriter(_Forgiving(descriptor, "w", closefd=False))
            setattr(
                sys,
                name,
                io.TextIOWrapper(raw, stream.encoding, stream.errors, line_buffering=True),
            )
