"""Run a study's independent parts here or on any executor, with results in a fixed order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from typing import Any

import numpy as np
lazy from threadpoolctl import threadpool_limits

from ..support.arrays import Indices

# Called after each part with the share that is done and a function that gives the result so far.
# It may raise to stop the study.
type Progress[T] = Callable[[float, Callable[[], T]], object]
AHEAD = 64  # parts waiting on an executor


def in_order[T](function: Callable[[Any], T], parts: Iterable[Any], executor: Executor | None) -> Iterator[T]:
    """map(function, parts). Only a few parts are queued at a time, and closing it cancels them."""
    if executor is None:
        yield from map(function, parts)
        return
    queued: deque[Future[T]] = deque()  # not Executor.map, which Dask's executor has without buffersize
    try:
        for part in parts:
            queued.append(executor.submit(function, part))
            if len(queued) >= AHEAD:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        for future in queued:
            future.cancel()


def gather[T](
    results: Iterator[T], count: int, summarise: Callable[[list[T]], Any], progress: Progress[Any] | None
) -> Any:
    """summarise(all results), reporting each step on the way."""
    done: list[T] = []
    for result in results:
        done.append(result)
        if progress:
            progress(len(done) / count, lambda: summarise(done))
    return summarise(done)


def ladder(p_max: int, n: int, count: int = 40) -> Indices:
    """Values of p spread evenly on a log axis, with every one near n."""
    spread = np.geomspace(1, p_max, count).round()
    return np.unique(np.concatenate([spread, n + np.arange(-6, 7)]).clip(1, p_max)).astype(np.intp)


class Workers(ProcessPoolExecutor):
    """Local processes of low priority, with one BLAS thread each, that end with their parent."""

    def __init__(self, count: int | None = None, niceness: int = 10) -> None:
        count = count or os.process_cpu_count() or 1
        super().__init__(count, multiprocessing.get_context("spawn"), prepare_worker, (niceness,))


def prepare_worker(niceness: int) -> None:
    """Make this child process quiet, of low priority, and unable to outlive its parent."""

    def outlive_nobody() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(0)

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=outlive_nobody, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(niceness)
