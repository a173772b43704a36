"""Plays tasks on a Dask cluster. Dask's client runs on an event loop in a thread of its own."""

import asyncio
import contextlib
import logging
import queue
import threading
import uuid
import warnings
from collections.abc import Iterator

from mk_tourney.harness.executors.cluster.messages import Run
from mk_tourney.harness.executors.tasks import Task, TaskResult
from mk_tourney.harness.records.errors import TourneyError, UsageError
from mk_tourney.harness.records.limits import Limits

_TASKS_A_THREAD = 2  # one to play and one waiting, so that no thread waits for the network
_CHECK_EVERY = 0.2  # seconds
_TIME_TO_CLOSE = 1.0  # seconds
_PATIENCE = "distributed.comm.timeouts.connect"  # in Dask's configuration, where it is 30 s


class Cluster:
    """An `Executor`. It connects when there is first a task."""

    def __init__(self, address: str, limits: Limits) -> None:
        self.capacity = 1
        self._address, self._limits = address, limits
        self._loop = asyncio.new_event_loop()
        self._thread: threading.Thread | None = None
        self._tasks: asyncio.Queue[Task] = asyncio.Queue()
        self._closing = asyncio.Event()
        self._outcomes: queue.SimpleQueue[TaskResult | BaseException] = queue.SimpleQueue()
        self._failure: BaseException | None = None

    def submit(self, task: Task) -> None:
        if self._thread is None:
            run = Run(uuid.uuid4().hex, self._limits, _patience())
            self._thread = threading.Thread(target=self._work, args=[run], daemon=True)
            self._thread.start()
        self._loop.call_soon_threadsafe(self._tasks.put_nowait, task)

    def collect(self) -> list[TaskResult]:
        results: list[TaskResult] = []
        with contextlib.suppress(queue.Empty):
            while self._failure is None:
                outcome = self._outcomes.get(block=not results, timeout=_CHECK_EVERY)
                if isinstance(outcome, BaseException):
                    self._failure = outcome
                else:
                    results.append(outcome)
        if self._failure and not results:  # what came before it gets stored first
            raise self._failure
        return results

    def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread is None:
            self._loop.close()
        else:
            self._loop.call_soon_threadsafe(self._closing.set)
            thread.join(_TIME_TO_CLOSE)

    def _work(self, run: Run) -> None:
        with _dask_silenced(), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                runner.run(self._converse(run))
            except Exception as error:
                while isinstance(error, ExceptionGroup):
                    error = error.exceptions[0]
                self._outcomes.put(error)
                runner.run(self._closing.wait())  # `submit` and `close` need an open loop

    async def _converse(self, run: Run) -> None:
        from mk_tourney.harness.executors.cluster.link import Link

        link = Link(self._address, run)

        async def play(task: Task) -> None:
            self._outcomes.put(await link.play(task))

        async def hand_out() -> None:
            await link.connect()
            async with asyncio.TaskGroup() as group:
                group.create_task(link.watch(self._fit_capacity))
                while True:
                    group.create_task(play(await self._tasks.get()))

        try:
            async with asyncio.TaskGroup() as group:
                handing_out = group.create_task(hand_out())
                await self._closing.wait()
                handing_out.cancel()
        finally:
            await link.close(_TIME_TO_CLOSE)

    def _fit_capacity(self, threads: int) -> None:
        self.capacity = max(1, _TASKS_A_THREAD * threads)


def _patience() -> float:
    """Return the seconds to wait for a scheduler, or for a worker."""
    try:
        import distributed  # noqa: F401  it brings the default
        from dask import config, utils
    except (ImportError, ValueError) as error:
        raise TourneyError(f"Dask cannot be loaded: {error}.") from None
    setting = config.get(_PATIENCE)
    with contextlib.suppress(ValueError, KeyError, TypeError, IndexError):
        if (seconds := float(utils.parse_timedelta(setting))) > 0:
            return seconds
    raise UsageError(f"Dask's setting {_PATIENCE} must be a time such as 30s, not {setting!r}.")


@contextlib.contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs, with tracebacks, the same troubles that `Link` puts into one sentence."""
    warnings.filterwarnings("ignore", module=r"distributed\.")
    names = "distributed", "distributed.client", "tornado", "tornado.application", "asyncio"
    loggers = [logging.getLogger(name) for name in names]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        for logger, (handlers, propagate) in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = handlers, propagate
