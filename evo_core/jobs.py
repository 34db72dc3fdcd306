"""Long work as a generator of short steps, each of which uses every core."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .support.cores import usable_cores
from .support.limits import MAX_THREADS, whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")

# Yields the fraction done, and returns its result.
Job = Generator[float, None, Result]

STEP_SECONDS = 0.03
_SECONDS_BETWEEN_REDRAWS = 0.05


def finish(job: Job[Result], on_progress: Callable[[float], object] | None = None) -> Result:
    """Run a job to its end."""
    while True:
        try:
            done = next(job)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        if on_progress:
            on_progress(done)


def stage(job: Job[Result], start: float, end: float) -> Job[Result]:
    """Run a job as the part of a larger one that lies between two fractions."""
    try:
        while True:
            yield start + (end - start) * next(job)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    finally:
        job.close()


def in_turn(jobs: Sequence[Job[Result]]) -> Job[list[Result]]:
    """Run jobs one after another, each as an equal part of the whole."""
    results = []
    for at, job in enumerate(jobs):
        results.append((yield from stage(job, at / len(jobs), (at + 1) / len(jobs))))
    return results


def work_briefly(job: Job[Result]) -> float:
    """Redrawing can cost more than a step, so quick steps share one. Raises StopIteration."""
    began = now = time.perf_counter()
    while True:
        done, before, now = next(job), now, time.perf_counter()
        if now - began + (now - before) > _SECONDS_BETWEEN_REDRAWS:
            return done


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole_number(threads, "threads", 1, MAX_THREADS)
    return usable_cores()


def map_in_steps(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None,
    step_seconds: float = STEP_SECONDS,
) -> Job[list[Result]]:
    """Map over threads. All of them are idle whenever the job yields, and end with it."""
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}

    def work_until(deadline: float) -> None:
        while True:
            try:
                index, item = waiting.popleft()
            except IndexError:
                return
            try:
                results[index] = work(item)
            except BaseException:
                waiting.clear()
                raise
            if time.perf_counter() > deadline:
                return

    helpers = min(thread_count(threads), len(items)) - 1
    with ThreadPoolExecutor(max(helpers, 1), "evoloom") as pool:
        while waiting:
            deadline = time.perf_counter() + step_seconds
            forks = [pool.submit(work_until, deadline) for _ in range(helpers)]
            try:
                work_until(deadline)
            except BaseException:  # Ctrl+C can come between two items.
                waiting.clear()
                raise
            for fork in forks:
                fork.result()
            yield len(results) / len(items)
    return [results[index] for index in range(len(items))]


def map_at_once(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None
) -> list[Result]:
    return finish(map_in_steps(work, items, threads, math.inf))
