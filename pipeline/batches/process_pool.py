"""Share a batch's tasks among this machine's cores."""

import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from ...evo_core.jobs import Job, thread_count
from .batch import Batch, Task
from .worker import Host, Worker

# About what it takes to start a worker. Less work than this for each is not worth one.
_START_SECONDS = 0.9


def on_every_core(
    batch: Batch, tasks: Iterator[Task], count: int, host: Host, threads: int | None = None
) -> Job[None]:
    """This process works too, and takes over the task of any worker that dies."""
    cores, lock, stop = thread_count(threads), threading.Lock(), threading.Event()
    orphans: list[Task] = []
    finished = [0]

    def take() -> Task | None:
        with lock:
            return None if stop.is_set() else next(tasks, None)

    def note_done() -> float:
        with lock:
            finished[0] += 1
        return finished[0] / count

    def drive(worker: Worker, ready: threading.Event, threads_each: int) -> None:
        task = None
        try:
            worker.ask(options=batch.options)
            ready.set()
            while task := take():
                worker.ask(task=task, threads=threads_each)
                note_done()
        except EOFError:
            orphans.extend([task] if task else [])
        except BaseException:
            stop.set()
            raise

    began, first = time.process_time(), take()
    if first is None:
        return
    batch.do(first, host.write_model, cores)
    yield note_done()
    seconds_left = (time.process_time() - began) * (count - 1)
    helpers = max(min(cores, count - 1, int(seconds_left / _START_SECONDS)) - 1, 0)
    blender = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else ""
    share = cores // (helpers + 1)

    with ThreadPoolExecutor(max(helpers, 1)) as pool, ExitStack() as workers:
        drives = []
        for _ in range(helpers):
            worker, ready = (
                workers.enter_context(closing(Worker(host.__name__, blender))),
                threading.Event(),
            )
            drives.append((pool.submit(drive, worker, ready, share), ready))
        while task := take():
            batch.do(task, host.write_model, share)
            yield note_done()
        for driving, ready in drives:
            if ready.is_set():  # One that is still starting has no task, and is not waited for.
                driving.result()
    for task in orphans:
        batch.do(task, host.write_model, cores)
        yield note_done()
