"""Shared by the benchmarks."""

import statistics
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(repeats, work):
    return min(seconds(work) for _ in range(repeats))


def summary(times):
    """Median and worst, in milliseconds."""
    return f"{statistics.median(times) * 1000:.0f} ms (worst {max(times) * 1000:.0f})"
