"""Times the real command, from its start to its exit."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

COMMAND = str(Path(sys.executable).with_name("mk-tourney"))
_LOOK_EVERY = 0.5  # seconds


class Cost(NamedTuple):
    seconds: float
    games: int
    memory: float  # MiB in all its processes at once, shared pages counted once
    own_cpu: float  # seconds, in the command's own process
    cpu: float  # seconds, in all processes, so the machine must be idle

    @property
    def rate(self) -> float:
        return self.games / self.seconds


def run(*arguments: object, out: Path, watch_memory: bool = False) -> Cost:
    """Looking at memory takes time from the run, so it is done only where it is asked for."""
    words = [COMMAND, "run", *map(str, arguments), "--seed=the seed of a benchmark", f"--out={out}"]
    cpu_before = _cpu_of_machine()
    started, memory, own_cpu = time.perf_counter(), 0.0, 0.0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as command:
        process = psutil.Process(command.pid)
        while command.returncode is None:
            with contextlib.suppress(psutil.Error):
                own_cpu = sum(process.cpu_times()[:2])
                memory = max(memory, _memory_of_family(process) if watch_memory else 0)
            with contextlib.suppress(subprocess.TimeoutExpired):
                said = command.communicate(timeout=_LOOK_EVERY)[1]
    seconds = time.perf_counter() - started
    if command.returncode:
        sys.exit(said.decode())
    games = json.loads((out / "leaderboard.json").read_bytes())["games"]
    return Cost(seconds, games, memory, own_cpu, _cpu_of_machine() - cpu_before)


def _cpu_of_machine() -> float:
    """A process's own account would lack the hosts that end after their worker."""
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system)


def seconds_to_stop(*arguments: object, out: Path) -> float:
    """Return how long a run takes to end after Ctrl-C, once it is playing."""
    words = [COMMAND, "run", *map(str, arguments), f"--out={out}"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL, process_group=0) as command:
        time.sleep(4)
        started = time.perf_counter()
        os.killpg(command.pid, signal.SIGINT)
    return time.perf_counter() - started


def seconds_for(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([COMMAND, *arguments], capture_output=True, check=True)
    return time.perf_counter() - started


def _memory_of_family(process: psutil.Process) -> float:
    total = 0
    for member in process, *process.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += member.memory_full_info().pss
    return total / 2**20
