"""A teacher and 200 followers, who are simulated on the server's own two cores."""

import asyncio
import secrets
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from minnorm_app.classes.store import Lead, Store
from minnorm_app.session import course, links
from minnorm_app.session.setup import Setup

from ..browser.driver import Server
from ..browser.student import Student
from .report import ms, row, table

FOLLOWERS = 200
MOVES = 5


async def join(server, code):
    student = await Student().join(f"{server.url}?class={code}")
    student.say("browser", f"name {secrets.token_hex(16)}")
    return student


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


async def measure(server, store):
    """The teacher's changes are written to the store, as their page writes them."""
    code = store.start("teacher", "")
    teacher = store.member(code, "teacher")
    start = course.set_by_step(Setup().changed(lesson="u-curve"))

    async def reach(setups, pattern):
        """Seconds in which a change has reached 19 followers in 20."""
        replies = []
        for setup in setups:
            began = time.perf_counter()

            async def wait(student, setup=setup, began=began):
                await student.reply(pattern(setup))
                return time.perf_counter() - began

            store.set_lead(code, teacher, Lead(links.query(setup), 0, ""))
            replies += await asyncio.gather(*map(wait, students))
            await asyncio.sleep(0.8)
            while not await asyncio.to_thread(server.is_idle):
                pass
        return ms(quantiles(replies, n=20)[-1])

    store.set_lead(code, teacher, Lead(links.query(start), 0, ""))
    (await join(server, code)).leave()
    began = time.perf_counter()
    students = await asyncio.gather(*(join(server, code) for _ in range(100)))
    yield ms(time.perf_counter() - began)
    students += await asyncio.gather(*(join(server, code) for _ in range(FOLLOWERS - 100)))
    await until(lambda: store.attendance(code).following == FOLLOWERS)

    began = time.perf_counter()
    for i, student in enumerate(students):
        student.say("lesson", f"vote {i % 3} u-curve 1 hidden")
    await until(lambda: store.votes(code).total() == FOLLOWERS)
    yield ms(time.perf_counter() - began)

    yield await reach([course.set_by_step(start.changed(answer="shown"))], lambda _: "It falls by")
    await reach([Setup()], lambda _: "The error is smallest")
    yield await reach(
        [Setup().changed(p=100 + i) for i in range(MOVES)], lambda setup: f'"{setup.experiment.p}"'
    )
    yield await reach([Setup().changed(seed=300 + i) for i in range(2)], lambda _: "The error is smallest")


async def columns():
    for workers in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "classes.sqlite"
            with Server.minnorm(
                env={"MINNORM_WORKERS": str(workers), "MINNORM_CLASSES": str(path)}
            ) as server:
                await asyncio.sleep(8)
                yield [cell async for cell in measure(server, Store(path))]


async def report():
    found = [column async for column in columns()]
    table("Following a teacher", "Work", "One worker", "Two workers")
    names = "100 join at once", "200 votes are counted", "Reveal", "A move of p", "A new seed"
    for name, *cells in zip(names, *found, strict=True):
        row(name, *cells)


def run():
    asyncio.run(report())
