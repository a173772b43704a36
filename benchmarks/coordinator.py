"""What a run's own process spends on a cluster: `python -m benchmarks.coordinator`."""

import tempfile
from pathlib import Path

import psutil
from distributed import LocalCluster

from benchmarks import command
from benchmarks.fields import LIST_BOTS

FIELDS = {
    "list bots": (*LIST_BOTS, "--games", 12_000),
    "searcher and greedy": ("searcher", "greedy", "--games", 4000),
}


def main() -> None:
    print("| Field | Games/s a worker | Coordinator | Scheduler | Workers at full load |")
    print("|---|---|---|---|---|")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,  # type: ignore[no-untyped-call]
        tempfile.TemporaryDirectory() as folder,
    ):
        for name, field in FIELDS.items():
            before = _scheduler_seconds()
            where = "--scheduler", cluster.scheduler_address
            cost = command.run(*field, *where, out=Path(folder, name))
            loads = cost.own_cpu / cost.seconds, (_scheduler_seconds() - before) / cost.seconds
            shares = " | ".join(f"{load:.1%} of a core" for load in loads)
            print(f"| {name} | {cost.rate:,.0f} | {shares} | {1 / max(loads):.0f} |", flush=True)


def _scheduler_seconds() -> float:
    """A LocalCluster's scheduler lives in this process."""
    return float(sum(psutil.Process().cpu_times()[:2]))


if __name__ == "__main__":
    main()
