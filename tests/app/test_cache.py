"""The cache, and the queues in front of the solver."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from minnorm_app.cache import Cache
from minnorm_app.config import CONFIG
from minnorm_app.jobs import Lane

from minnorm_core import InputError


def test_the_least_recently_used_results_leave_first():
    cache = Cache(3_500_000)
    for size in (125_000, 125_001, 125_002, 125_000, 125_003):
        cache.get(np.zeros, size)
    assert 3_000_000 < cache.bytes <= 3_500_000
    assert [cache.peek(np.zeros, 125_000 + k) is None for k in range(4)] == [False, True, False, False]


def test_equal_requests_made_at_once_share_one_computation():
    cache, calls, arrived = Cache(10**6), [], threading.Barrier(8)

    def slow():
        calls.append(threading.Event().wait(0.2))
        return object()

    with ThreadPoolExecutor(8) as threads:
        results = set(threads.map(lambda _: (arrived.wait(), cache.get(slow))[1], range(8)))
    assert len(calls) == len(results) == 1


def test_a_failure_is_not_kept():
    cache, divisors = Cache(10**6), iter([0, 1])

    def flaky():
        return 1 / next(divisors)

    with pytest.raises(ZeroDivisionError):
        cache.get(flaky)
    assert cache.get(flaky) == 1


def test_a_full_queue_refuses_at_once_and_then_recovers():
    lane, release = Lane(1), threading.Event()
    queued = [lane.submit(release.wait) for _ in range(CONFIG.max_jobs)]
    refusal = lane.submit(int).exception(timeout=0)
    release.set()
    assert isinstance(refusal, InputError) and "too much work" in str(refusal)
    assert all(future.result() for future in queued) and lane.submit(int).result() == 0
