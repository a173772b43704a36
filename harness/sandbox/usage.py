"""What a process is doing, as the kernel sees it. Its own word on that is worth nothing."""

import contextlib
import sys
import time
from pathlib import Path

import psutil

_IS_LINUX = sys.platform == "linux"
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Usage:
    """Once the process has gone, it gives the last CPU time that it saw, and nothing else."""

    def __init__(self, pid: int, has_proc: bool = _IS_LINUX) -> None:
        self._process, self._has_proc = psutil.Process(pid), has_proc
        self._clock = ~pid << 3 | 2  # what clock_getcpuclockid returns
        self._cpu = self._cpu_at_last_look = 0.0
        self._memory_at_start = self._status("VmSize")

    def cpu_seconds(self) -> float:
        try:  # not `suppress`: this runs for every message
            if self._has_proc:
                self._cpu = time.clock_gettime(self._clock)
            else:
                self._cpu = sum(self._process.cpu_times()[:2])
        except (OSError, psutil.Error):
            pass
        return self._cpu

    def is_working(self) -> bool:
        """Waiting for a core or a disk counts too: a busy machine is not the process's fault."""
        before, self._cpu_at_last_look = self._cpu_at_last_look, self.cpu_seconds()
        with contextlib.suppress(psutil.Error):
            if self._has_proc:
                return any(
                    psutil.Process(t.id).status() in _WORKING for t in self._process.threads()
                )
        return self._cpu > before

    def threads(self) -> int:
        with contextlib.suppress(psutil.Error):
            return int(self._process.num_threads())
        return 0

    def resident_memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            return int(self._process.memory_info().rss)
        return 0

    def peak_memory(self) -> int:
        """Return the most bytes that it has had, as the memory limit counts them."""
        peak = self._status("VmPeak")
        return peak - self._memory_at_start if peak else self.resident_memory()

    def _status(self, field: str) -> int:
        with contextlib.suppress(OSError, IndexError):
            status = Path(f"/proc/{self._process.pid}/status").read_bytes()
            return int(status.split(f"{field}:".encode())[1].split()[0]) << 10
        return 0
