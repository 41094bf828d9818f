"""A class on loopback. The simulated students share the machine with the server."""

import asyncio
import random
import time
from itertools import chain
from statistics import median, quantiles

from ..browser.driver import Server
from ..browser.student import Student
from .browser import baseline_server
from .report import ms, row, table, times

LONG_ARRAY = r'"shape":\s*\[\d{3,}\]'
SECONDS = 120


async def work(student, rng, seconds, pause, move=Student.move_p, reseed=float("inf")):
    """Reply times to moves of p. Every student has seeds of their own, so nothing is shared."""
    replies, start = [], time.perf_counter()
    next_seed = start + rng.random() * reseed
    for p in rng.sample(range(101, 400), 299):
        await asyncio.sleep(rng.uniform(0.5, 1.5) * pause)
        if time.perf_counter() > start + seconds:
            break
        if time.perf_counter() > next_seed:
            next_seed += reseed
            await student.timed("seed", rng.randrange(1000, 999_999), "The error is smallest")
        else:
            replies.append(await move(student, p))
    return replies


async def drag(student, p):
    """Half a second of moves, paced as a browser paces them. Returns the time of the last."""
    end, p = time.perf_counter() + 0.5, p + (p == student.p)  # the same value would get no reply
    while True:
        reply, p = await student.move_p(p), p - 1
        if time.perf_counter() > end:
            return reply
        await asyncio.sleep(1 / 60 - reply)


async def room(server, count):
    return await asyncio.gather(*(Student().join(server.url) for _ in range(count)))


async def lesson(server, count, *how, **options):
    students = await room(server, count)
    await asyncio.sleep(1)
    jobs = (work(student, random.Random(count + i), *how, **options) for i, student in enumerate(students))
    replies = [reply for each in await asyncio.gather(*jobs) for reply in each]
    memory = server.memory_mb()
    for student in students:
        student.leave()
    return replies, memory


async def classes():
    table("A class", "Work", "minnorm", "Compared with", "Ratio")
    with baseline_server() as server:
        plain, _ = await lesson(server, 30, 8, 0.5, lambda student, p: student.timed("p", p, LONG_ARRAY))
    with Server.minnorm() as server:
        await asyncio.sleep(3)
        own, _ = await lesson(server, 30, 8, 0.5)
        row(
            "30 students moving p: median reply",
            ms(median(own)),
            f"baseline, {ms(median(plain))}",
            times(median(plain) / median(own)),
        )
    for workers in (1, 2):
        with Server.minnorm(env={"MINNORM_WORKERS": str(workers)}) as server:
            await asyncio.sleep(8)
            await class_of_100(server, f"100 students, {workers} worker" + "s" * (workers > 1))


async def class_of_100(server, name):
    lone = median((await lesson(server, 1, 20, 1))[0])

    def against_lone(what, reply):
        row(f"{name}: {what}", ms(reply), f"alone, {ms(lone)}", times(reply / lone))

    before, start = server.memory_mb(), time.perf_counter()
    students = await room(server, 100)
    row(f"{name}: all open the page at once", ms(time.perf_counter() - start), "", "")
    await asyncio.gather(*(student.move_p(100 + i) for i, student in enumerate(students)))
    row(f"{name}: memory for each open page", f"{(server.memory_mb() - before) / 100:.1f} MB", "", "")
    drags = await asyncio.gather(
        *(work(each, random.Random(i), 20, 3, drag) for i, each in enumerate(students))
    )
    against_lone("95th percentile in drags", quantiles(chain(*drags), n=20)[-1])
    for student in students:
        student.leave()
    await asyncio.sleep(30)  # until their sessions have expired
    replies, memory = await lesson(server, 100, SECONDS, 1, reseed=20)
    against_lone("median reply", median(replies))
    against_lone(f"95th percentile of {len(replies):,}", quantiles(replies, n=20)[-1])
    row(f"{name}: memory at the end", f"{memory:,.0f} MB", "", "")


async def rounds():
    table("Rounds of 30 visitors", "Round", "Open", "Closed")
    with Server.minnorm() as server:
        await asyncio.sleep(3)
        row(0, "", f"{server.memory_mb():.0f} MB")
        for number in range(1, 11):
            students = await room(server, 30)
            await asyncio.gather(*(student.move_p(100 + i) for i, student in enumerate(students)))
            while_open = server.memory_mb()
            for student in students:
                student.leave()
            await asyncio.sleep(27)  # until their sessions have expired
            row(number, f"{while_open:.0f} MB", f"{server.memory_mb():.0f} MB")


def run():
    asyncio.run(classes())
    asyncio.run(rounds())
