"""One student beside three visitors who ask for the heaviest work that a link can."""

import asyncio
import signal
import time
from statistics import median

import psutil

from ..browser.driver import Server
from ..browser.student import Student
from .report import ms, row, table, times

HOGS = [
    "d=2&n=125&s=6&p=2000&band=on&target=analytic&sampler=clustered&weight=mixed",
    "d=6&n=500&p=2000",
    "view=draws&n=256&draws=1000",
]
SEEDS = 20


async def new_seeds(student, first, hogs=()):
    """The hogs take new seeds too, so that they never run out of work."""
    replies = []
    for seed in range(first, first + SEEDS):
        for hog in hogs if seed % 5 == 0 else ():
            hog.set("seed", seed)
        await asyncio.sleep(0.4)
        replies.append(await student.timed("seed", seed, "The error is smallest"))
    return replies


async def arrive(server):
    return [await Student().join(f"{server.url}?{query}") for query in HOGS]


async def measure(server):
    table("Beside three hogs", "Work", "Time", "Alone", "Ratio")
    student = await Student().join(server.url)
    await asyncio.sleep(5)
    alone = median(await new_seeds(student, 1000))
    hogs = await arrive(server)
    beside = await new_seeds(student, 2000, hogs)
    for name, reply in (("median", median(beside)), (f"slowest of {SEEDS}", max(beside))):
        row(f"A new seed, {name}", ms(reply), ms(alone), times(reply / alone))

    assert not server.is_idle()
    for hog in hogs:
        hog.leave()
    await asyncio.sleep(0)
    start = time.perf_counter()
    while not await asyncio.to_thread(server.is_idle):
        pass
    row("From their leaving to half a second of rest", ms(time.perf_counter() - start), "", "")

    hogs = await arrive(server)
    await asyncio.sleep(2)
    family = server.family()
    start = time.perf_counter()
    server.process.send_signal(signal.SIGTERM)
    server.process.wait()
    while any(map(_lives, family)):
        time.sleep(0.02)
    row("From SIGTERM to the end of every process", ms(time.perf_counter() - start), "", "")


def _lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def run():
    with Server.minnorm() as server:
        asyncio.run(measure(server))
