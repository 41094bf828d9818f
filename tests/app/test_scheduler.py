"""The scheduler and the streams in front of it, with real worker processes and no page."""

import os
import queue
import signal
import time
from concurrent.futures import wait

import numpy as np
import psutil
import pytest
from minnorm_app.compute import plans, scheduler
from minnorm_app.compute.cache import Cache
from minnorm_app.compute.calls import Call, Effort
from minnorm_app.compute.follower import Follower
from minnorm_app.compute.plans import Series, Together
from minnorm_app.compute.scheduler import Scheduler, Unavailable, Visitor
from minnorm_app.compute.stream import Stream

from minnorm_core import Experiment

from ..browser.driver import eventually

HOUR = 3600


class Guest(Visitor):
    """Its callbacks wait until the test takes them, as a page's wait for its lock."""

    is_present = True

    def __init__(self):
        super().__init__()
        self.inbox = queue.SimpleQueue()

    def later(self, callback):
        self.inbox.put(callback)

    def until(self, condition):
        while not condition():
            self.inbox.get(timeout=60)()


def quick(function, *args):
    return Call(function, args, Effort.QUICK, shared=False)


def long(function, *args):
    return Call(function, args, shared=False)


@pytest.fixture
def pool():
    running = Scheduler(Cache(10**7), cores=2, max_tasks=20, max_long=4)
    running.start()
    yield running
    running.stop()


def test_equal_calls_share_one_computation_and_its_cached_result(pool):
    call = Call(time.time_ns)
    tickets = [pool.submit(Guest(), call) for _ in range(8)]
    assert len({ticket.result(60).value for ticket in tickets}) == 1
    assert pool.submit(Guest(), call).done()


def test_a_failure_reaches_its_caller_and_is_not_kept(pool):
    call = Call(divmod, (1, 0))
    assert isinstance(pool.submit(Guest(), call).exception(60), ZeroDivisionError)
    assert pool.cache.get(call) is None and pool.submit(Guest(), long(abs, -1)).result(60).value == 1


def test_hogs_hold_up_neither_a_quick_call_nor_a_newcomers_long_one(pool):
    hogs = [Guest() for _ in range(3)]
    held = [pool.submit(hog, long(time.sleep, HOUR)) for _ in range(4) for hog in hogs]
    student = Guest()
    assert pool.submit(student, quick(abs, -1)).result(60).value == 1
    assert pool.submit(student, long(abs, -2)).result(60).value == 2
    assert not any(ticket.done() for ticket in held)


def test_whoever_has_had_least_goes_first(pool):
    busy, other = Guest(), Guest()
    busy.charge(5)
    gates = [pool.submit(busy, quick(time.sleep, 0.5)) for _ in range(2)]
    backlog = [pool.submit(busy, quick(time.sleep, 0.2)) for _ in range(10)]
    pool.submit(other, quick(int)).result(60)
    assert sum(ticket.done() for ticket in backlog) < 5
    wait([*gates, *backlog], 60)


def test_a_quick_call_that_overruns_is_moved_back_and_still_answered(pool, monkeypatch):
    monkeypatch.setattr(scheduler, "OVERRUN", 0.2)
    hog = Guest()
    held = [pool.submit(hog, quick(time.sleep, HOUR)) for _ in range(2)]
    slow = pool.submit(Guest(), quick(time.sleep, 0.6))
    assert slow.result(60).value is None and not any(ticket.done() for ticket in held)


@pytest.mark.parametrize("leave", ["cancel", "vanish"])
def test_running_work_that_nobody_wants_is_killed(pool, leave):
    guest = Guest()
    pid = pool.submit(guest, long(os.getpid)).result(60).value
    ticket = pool.submit(guest, long(time.sleep, HOUR))  # the worker that was last idle takes it
    if leave == "cancel":
        ticket.cancel()
    else:
        guest.is_present = False
    eventually(lambda: np.testing.assert_(ticket.cancelled() and not psutil.pid_exists(pid)))


def test_shared_work_goes_on_while_anyone_wants_it(pool):
    call = Call(time.sleep, (1,))
    first, second = pool.submit(Guest(), call), pool.submit(Guest(), call)
    first.cancel()
    assert second.result(60).value is None


def test_a_dying_worker_fails_only_its_own_call(pool):
    guest = Guest()
    doomed = [pool.submit(guest, long(os._exit, 1)) for _ in range(2)]
    queued = [pool.submit(guest, long(abs, -k)) for k in range(6)]
    queued[1].cancel()
    assert all(isinstance(ticket.exception(60), Unavailable) for ticket in doomed)
    assert [ticket.result(60).value for ticket in queued if not ticket.cancelled()] == [0, 2, 3, 4, 5]


def test_a_worker_killed_while_idle_costs_nobody_a_result(pool):
    os.kill(pool.submit(Guest(), long(os.getpid)).result(60).value, signal.SIGKILL)
    assert pool.submit(Guest(), long(abs, -3)).result(60).value == 3


def test_a_full_queue_refuses_at_once_and_then_recovers(pool):
    guest = Guest()
    held = [pool.submit(guest, long(time.sleep, HOUR)) for _ in range(20)]
    assert "too much work" in str(pool.submit(guest, long(int)).exception(timeout=0))
    for ticket in held:
        ticket.cancel()
    pool.review()
    assert pool.submit(guest, long(int)).result(60).value == 0


def listen(pool):
    guest, news = Guest(), []
    return guest, news, Stream(guest, lambda plan, status: news.append(status), pool)


def test_the_latest_request_wins_and_a_slow_one_is_abandoned(pool):
    guest, news, stream = listen(pool)
    stream.request(Together((long(time.sleep, HOUR),)))
    for k in range(50):
        stream.request(Together((quick(abs, -k), quick(abs, -1))))
    guest.until(lambda: news[-1].result == (49, 1))
    assert sum(status.share == 1 for status in news) <= 2


def test_a_series_reports_in_order_and_resumes_from_the_cache(pool):
    guest, news, stream = listen(pool)
    stream.request(Series(Call(abs), range(-30, 0), Call(tuple)))
    guest.until(lambda: news and news[-1].share == 1)
    assert news[-1].result == tuple(range(30, 0, -1))
    assert all(
        status.result == news[-1].result[: round(30 * status.share)] for status in news if status.result
    )
    assert all(pool.cache.get(Call(abs, (k,))) for k in range(-30, 0))


def test_a_costly_series_waits_for_consent(pool, monkeypatch):
    monkeypatch.setattr(plans, "ASK_FROM", 0.01)
    monkeypatch.setattr(plans, "TRIAL", 0)
    guest, news, stream = listen(pool)
    stream.request(Series(Call(sum), tuple(range(10**6 + k) for k in range(40)), Call(len)))
    guest.until(lambda: any(status.needs_consent and status.result for status in news))
    assert news[-1].share < 0.2 and news[-1].seconds_left > 0.01
    stream.agree()
    guest.until(lambda: news[-1].result == 40)


def test_our_own_faults_are_logged_and_not_shown(pool, caplog):
    guest, news, stream = listen(pool)
    stream.request(Together((long(divmod, 1, 0),)))
    guest.until(lambda: news[-1].failure)
    assert "could not be computed" in news[-1].failure and "ZeroDivisionError" in caplog.text


def test_spare_work_waits_for_quick_calls_and_costs_its_visitor_nothing(pool):
    visitor = Guest()
    gate = pool.submit(Guest(), quick(time.sleep, 0.5))
    spare = pool.submit(visitor, Call(sum, (range(10**6),), Effort.SPARE))
    spare.add_done_callback(lambda _: visitor.inbox.put(len(wait([gate], 0.05).done)))
    assert visitor.inbox.get(timeout=60) == 1 and spare.result().seconds > 0 and visitor.used == 0
    held = [pool.submit(visitor, Call(time.sleep, (HOUR + i,), Effort.SPARE)) for i in range(4)]
    for call in (quick(abs, -1), long(abs, -1)):
        assert pool.submit(visitor, call).result(60).value == 1
    assert not any(ticket.done() for ticket in held)


def test_with_many_samples_the_fit_comes_first_and_then_the_current_curve():
    guest, seen = Guest(), []

    def record():
        curves = follower.curves.errors.values() if follower.curves else ()
        stage = follower.snapshot is not None, sum(np.isfinite(each).any() for each in curves)
        seen.extend([stage] if stage not in seen else [])

    follower = Follower(guest, record)
    experiment = Experiment(n=300, p=900, sampler="jittered", seed=12)
    scheduler.SCHEDULER.start()
    try:
        follower.follow(experiment, None)
        guest.until(lambda: follower.is_settled)
        assert seen == [(False, 0), (True, 0), (True, 1), (True, 5)]
        (expected,) = experiment.problem.errors([experiment.problem.weight], 2000, 12).table
        np.testing.assert_allclose(follower.curves.current, expected)
        seen.clear()
        follower.follow(experiment.changed(s=2.5), None)
        guest.until(lambda: follower.is_settled)
        assert seen == [(True, 5), (True, 6)]
    finally:
        scheduler.SCHEDULER.stop()


def test_one_visitors_calls_start_in_the_order_given():
    single, guest = Scheduler(Cache(10**7), cores=1, max_tasks=20, max_long=1), Guest()
    guest.charge(5)
    single.start()
    try:
        single.submit(guest, long(time.sleep, 0.2))
        tickets = [single.submit(guest, long(time.monotonic)) for _ in range(6)]
        started = [ticket.result(60).value for ticket in tickets]
    finally:
        single.stop()
    assert started == sorted(started)
