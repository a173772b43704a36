"""Hands batches to an executor in the order of the schedule, and yields them as they come back."""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mk_tourney.harness.executors.tasks import Executor, Task, TaskResult
from mk_tourney.harness.records.games import BATCH_GAMES, Batch, BatchResult
from mk_tourney.harness.schedule.forfeits import ForfeitCounter, Place

_MOST_GAMES_A_TASK = 8 * BATCH_GAMES
_FEWEST_BATCHES_A_TASK = 16
_FEWEST_GAMES_A_TASK = 2


@dataclass(frozen=True)
class Job:
    match: int  # its index in the schedule
    batch: Batch
    pace: int = 0  # how many of its games a worker got through, if that was not all

    @property
    def place(self) -> Place:
        return Place(self.match, self.batch.numbers[0])

    def with_numbers(self, numbers: Sequence[int], pace: int = 0) -> "Job":
        return Job(self.match, replace(self.batch, numbers=numbers), pace)


class Finished(NamedTuple):
    played: list[tuple[Job, BatchResult]]  # a result may hold only the first games of its job
    task: TaskResult


class _Queue:
    """Jobs in the order of the schedule. New ones are made only as they are needed."""

    def __init__(self, jobs: Iterator[Job], games: int, forfeits: ForfeitCounter | None) -> None:
        self._new, self._next, self._forfeits = jobs, next(jobs, None), forfeits
        self._returned: list[tuple[Place, Job]] = []
        self.games = games

    def pop(self) -> Job | None:
        """Return the next job, unless it lies past a disqualification."""
        job = self._returned[0][1] if self._returned else self._next
        horizon = self._forfeits and self._forfeits.horizon
        if job is None or (horizon and job.place >= horizon):
            return None
        if self._returned:
            heapq.heappop(self._returned)
        else:
            self._next = next(self._new, None)
        self.games -= len(job.batch.numbers)
        return job

    def put_back(self, job: Job, games_taken: int) -> None:
        if numbers := job.batch.numbers[games_taken:]:
            rest = job.with_numbers(numbers, job.pace or games_taken)
            heapq.heappush(self._returned, (rest.place, rest))
            self.games += len(numbers)


class Dispatcher:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._task_numbers = itertools.count()
        self._in_flight: dict[int, list[Job]] = {}
        self._played_singly: frozenset[str] = frozenset()
        self._most_batches = _FEWEST_BATCHES_A_TASK

    def play(
        self,
        jobs: Iterator[Job],
        games: int = 0,
        forfeits: ForfeitCounter | None = None,
        is_wanted: Callable[[Job], bool] = bool,
    ) -> Iterator[Finished]:
        """Play all jobs, or as far as the horizon of the forfeits, which are counted here.

        If the number of `games` is known, several jobs go into one task. A job that is no longer
        wanted when its turn comes is dropped.
        """
        queue, self._is_wanted = _Queue(jobs, games, forfeits), is_wanted
        self._hand_out(queue)
        while self._in_flight:
            finished = [self._take(task, queue, forfeits) for task in self._executor.collect()]
            try:
                self._hand_out(queue)  # first, so that no worker waits for the caller
            finally:
                yield from finished

    def _hand_out(self, queue: _Queue) -> None:
        capacity = self._executor.capacity
        while len(self._in_flight) < capacity:
            # Long tasks save messages and host starts; short ones at the end keep all cores busy.
            wanted = min(_MOST_GAMES_A_TASK, queue.games // (2 * capacity))
            jobs = list(itertools.islice(self._take_from(queue, wanted), self._most_batches))
            if not jobs:
                return
            number = next(self._task_numbers)
            self._in_flight[number] = jobs
            batches = tuple(job.batch for job in jobs)
            self._executor.submit(Task(number, batches, self._played_singly))

    def _take_from(self, queue: _Queue, games: int) -> Iterator[Job]:
        games = max(games, _FEWEST_GAMES_A_TASK)
        while games > 0 and (job := queue.pop()):
            if not self._is_wanted(job):
                continue
            if job.pace:  # it is slow, and so worth sharing out
                games = max(games, job.pace)
                queue.put_back(job, games)
                job = job.with_numbers(job.batch.numbers[:games], job.pace)
            games -= len(job.batch.numbers)
            yield job

    def _take(self, task: TaskResult, queue: _Queue, forfeits: ForfeitCounter | None) -> Finished:
        self._played_singly |= task.played_singly
        jobs = self._in_flight.pop(task.number)
        played = list(zip(jobs, task.results, strict=False))
        # What a worker does not get to was sent for nothing.
        self._most_batches = max(_FEWEST_BATCHES_A_TASK, 4 * len(played))
        for job in jobs[len(played) :]:
            queue.put_back(job, 0)
        for job, result in played:
            queue.put_back(job, len(result.rows))
            for number, bot, forfeit in result.forfeits_by_bot():
                if forfeits:
                    forfeits.add(Place(job.match, number), job.batch.bots[bot].name, forfeit.kind)
        return Finished(played, task)
