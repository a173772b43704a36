"""Hands out the games that the store lacks, and stores them as they come back."""

import dataclasses
import heapq
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mk_tourney.harness.discipline import Disqualification, Place, Record
from mk_tourney.harness.logs import BotLogs
from mk_tourney.harness.play.work import (
    BATCH_GAMES,
    Batch,
    BotSpec,
    Executor,
    Task,
    TaskResult,
    secret_key,
)
from mk_tourney.harness.progress import Progress
from mk_tourney.harness.schedule import Fixture, Schedule
from mk_tourney.harness.settings import Terms
from mk_tourney.harness.store import Store, Strike, faults_in

KEPT_GAMES_A_TABLE = 2
_MOST_GAMES_A_TASK = 8 * BATCH_GAMES
_MOST_BATCHES_A_TASK = 64


@dataclass(frozen=True, order=True)
class _Job:
    place: Place  # of its first game
    fixture: Fixture = dataclasses.field(compare=False)
    batch: Batch = dataclasses.field(compare=False)


class _Queue:
    """A stage's jobs in schedule order. New ones are made only as they are needed."""

    def __init__(self, jobs: Iterator[_Job], games: int) -> None:
        self._new = jobs
        self._ready: list[_Job] = list(itertools.islice(jobs, 1))
        self._newest = self._ready[0] if self._ready else None
        self.games = games

    def peek(self, horizon: Place | None) -> _Job | None:
        if self._ready and (horizon is None or self._ready[0].place < horizon):
            return self._ready[0]
        return None

    def pop(self) -> _Job:
        job = heapq.heappop(self._ready)
        self.games -= len(job.batch.numbers)
        if job is self._newest:
            self._newest = next(self._new, None)
            if self._newest:
                heapq.heappush(self._ready, self._newest)
        return job

    def put_back(self, job: _Job, numbers: Sequence[int]) -> None:
        if numbers:
            batch = dataclasses.replace(job.batch, numbers=numbers)
            heapq.heappush(
                self._ready, _Job(Place(job.place.fixture, numbers[0]), job.fixture, batch)
            )
            self.games += len(numbers)


class Dispatcher:
    """The `GapFiller` of a run."""

    def __init__(
        self,
        terms: Terms,
        bots: Mapping[str, BotSpec],
        seed: str,
        store: Store,
        executor: Executor,
        logs: BotLogs,
        progress: Progress,
    ) -> None:
        self._terms, self._bots, self._seed = terms, bots, seed
        self._store, self._executor, self._logs, self._progress = store, executor, logs, progress
        self._task_numbers = itertools.count()
        self._in_flight: dict[int, list[_Job]] = {}
        self._solitary: frozenset[str] = frozenset()
        self._out: set[str] = set()

    def begin(self, schedule: Schedule, disqualified: Sequence[Disqualification]) -> None:
        out = {verdict.bot for verdict in disqualified}
        if disqualified:
            last = disqualified[-1]
            self._progress.say(f"{last.bot} is disqualified: it {last.rule}. Going on without it.")
            for bot in sorted(self._out - out):
                self._progress.say(f"{bot} is judged again, without its games against {last.bot}.")
        self._out = out
        self._progress.start(schedule.games)

    def fill(self, stage: Sequence[Fixture], first_index: int, record: Record) -> None:
        stored = [self._store.count(label, numbers) for _, label, numbers in stage]
        self._progress.skip(sum(stored))
        unfinished = [
            (index, fixture)
            for index, fixture in enumerate(stage, first_index)
            if stored[index - first_index] < len(fixture.numbers)
        ]
        missing = sum(len(fixture.numbers) for fixture in stage) - sum(stored)
        queue = _Queue(self._jobs(unfinished), missing)
        self._hand_out(queue, record)
        while self._in_flight:
            finished = [(self._in_flight.pop(r.number), r) for r in self._executor.collect()]
            for jobs, outcome in finished:
                self._take_note(jobs, outcome, queue, record)
            try:
                self._hand_out(queue, record)  # first, so that no worker waits for the disk
            finally:
                for jobs, outcome in finished:
                    self._keep(jobs, outcome)

    def _jobs(self, fixtures: Sequence[tuple[int, Fixture]]) -> Iterator[_Job]:
        for index, fixture in fixtures:
            bots = tuple(self._bots[name] for name in fixture.names)
            key = secret_key(self._seed, fixture.label)
            for start in range(0, len(fixture.numbers), BATCH_GAMES):
                span = fixture.numbers[start : start + BATCH_GAMES]
                if numbers := self._store.missing(fixture.label, span):
                    batch = Batch(bots, self._terms.rules, key, numbers, KEPT_GAMES_A_TABLE)
                    yield _Job(Place(index, numbers[0]), fixture, batch)

    def _hand_out(self, queue: _Queue, record: Record) -> None:
        capacity = self._executor.capacity
        while len(self._in_flight) < capacity and queue.peek(record.horizon):
            # Long tasks save messages and host starts; short ones at the end keep all cores busy.
            wanted = min(_MOST_GAMES_A_TASK, queue.games // (2 * capacity))
            jobs = [queue.pop()]
            games = len(jobs[0].batch.numbers)
            if self._is_slow(jobs[0]):
                share = max(1, min(games, wanted))
                numbers = jobs[0].batch.numbers
                queue.put_back(jobs[0], numbers[share:])
                batch = dataclasses.replace(jobs[0].batch, numbers=numbers[:share])
                jobs, games = [dataclasses.replace(jobs[0], batch=batch)], share
            while games < wanted and len(jobs) < _MOST_BATCHES_A_TASK:
                if queue.peek(record.horizon) is None:
                    break
                jobs.append(queue.pop())
                games += len(jobs[-1].batch.numbers)
            number = next(self._task_numbers)
            self._in_flight[number] = jobs
            self._executor.submit(Task(number, tuple(job.batch for job in jobs), self._solitary))

    def _is_slow(self, job: _Job) -> bool:
        """Games that are played one at a time can be shared out one at a time."""
        return not self._solitary.isdisjoint(job.fixture.names)

    def _take_note(
        self, jobs: list[_Job], outcome: TaskResult, queue: _Queue, record: Record
    ) -> None:
        self._solitary |= outcome.solitary
        for job, result in zip(jobs, outcome.results, strict=False):
            faults = faults_in(job.fixture.names, result)
            strikes = [Strike(number, bot, fault.kind) for number, bot, fault in faults]
            record.add(job.place.fixture, job.fixture, strikes)
            queue.put_back(job, job.batch.numbers[len(result.rows) :])
        for job in jobs[len(outcome.results) :]:
            queue.put_back(job, job.batch.numbers)

    def _keep(self, jobs: list[_Job], outcome: TaskResult) -> None:
        played = [
            (job.fixture.label, job.fixture.names, result)
            for job, result in zip(jobs, outcome.results, strict=False)
        ]
        self._store.add(played, outcome.layers, self._terms.limits)
        self._logs.append(outcome.logs)
        self._progress.advance(sum(len(result.rows) for result in outcome.results))
        if not self._terms.limits.trusted:
            self._progress.warn_of_sandbox(outcome.layers)
