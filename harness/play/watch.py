"""What a host is doing, as the kernel sees it. A host's own word on that is worth nothing."""

import os
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Activity(NamedTuple):
    is_working: bool  # running, or waiting for a core or a disk: a busy machine is not its fault
    threads: int


class LinuxWatch:
    def __init__(self, pid: int) -> None:
        self._folder = Path(f"/proc/{pid}")
        self._clock = ~pid << 3 | 2  # what clock_getcpuclockid returns
        self._cpu = 0.0
        self._memory_at_start = self._memory("VmSize")

    def cpu_seconds(self) -> float:
        try:  # noqa: SIM105  this runs for every message
            self._cpu = time.clock_gettime(self._clock)
        except OSError:
            pass
        return self._cpu

    def activity(self) -> Activity:
        try:
            threads = os.listdir(self._folder / "task")  # noqa: PTH208
        except OSError:
            threads = []
        return Activity(any(map(self._is_working, threads)), len(threads))

    def peak_memory(self) -> int:
        """Return the most bytes that the bot has had, as the memory limit counts them."""
        return max(0, self._memory("VmPeak") - self._memory_at_start)

    def resident_memory(self) -> int:
        return self._memory("VmRSS")

    def _is_working(self, thread: str) -> bool:
        return self._read(f"task/{thread}/stat").rpartition(b") ")[2][:1] in (b"R", b"D")

    def _memory(self, field: str) -> int:
        found = re.search(rf"{field}:\s*(\d+) kB".encode(), self._read("status"))
        return int(found[1]) << 10 if found else 0

    def _read(self, name: str) -> bytes:
        try:
            return (self._folder / name).read_bytes()
        except OSError:
            return b""


class PortableWatch:
    """Slower and coarser, for systems without /proc."""

    def __init__(self, pid: int) -> None:
        import psutil

        self._process = psutil.Process(pid)
        self._gone = psutil.Error
        self._cpu = self._cpu_at_last_look = 0.0

    def cpu_seconds(self) -> float:
        try:
            times = self._process.cpu_times()
        except self._gone:
            return self._cpu
        self._cpu = float(times.user + times.system)
        return self._cpu

    def activity(self) -> Activity:
        before, self._cpu_at_last_look = self._cpu_at_last_look, self.cpu_seconds()
        try:
            return Activity(self._cpu > before, self._process.num_threads())
        except self._gone:
            return Activity(False, 0)

    def peak_memory(self) -> int:
        return self.resident_memory()

    def resident_memory(self) -> int:
        try:
            return int(self._process.memory_info().rss)
        except self._gone:
            return 0


def watch(pid: int) -> LinuxWatch | PortableWatch:
    return LinuxWatch(pid) if sys.platform == "linux" else PortableWatch(pid)
