"""What goes wrong when Panel apps are hosted, and must not here."""

import asyncio
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.request import urlopen

import numpy as np
import psutil
import pytest
from minnorm_app.hosting.server import host_names
from playwright.sync_api import expect
from tornado.httpclient import HTTPClientError

from minnorm_core import Experiment

from ..browser.driver import MINNORM, Server, eventually
from ..browser.expected import shows
from ..browser.student import Student
from ..marks import thorough

SETTINGS = {"MINNORM_HOST": "https://Maths.test/", "MINNORM_MAX_N": "60", "MINNORM_MAX_D": "3"}


def run(coroutine):
    """In a thread, since Playwright holds this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Server.minnorm(env=SETTINGS, log=tmp_path_factory.mktemp("hosted") / "log") as running:
        yield running
    assert "Traceback" not in running.output()


@pytest.mark.parametrize("name", ["localhost", "127.0.0.1", "maths.test"])
def test_the_root_leads_to_the_dashboard_under_each_allowed_name(visit, hosted, name):
    shows(visit("seed=3", url=f"http://{name}:{hosted.port}/"), Experiment(seed=3))


def test_the_root_of_panel_serve_asks_no_other_host(visit, server):
    shows(visit(url=f"http://localhost:{server.port}/"), Experiment())


def test_a_wrong_host_name_gets_a_message(visit, hosted):
    page = visit(url=f"http://other.test:{hosted.port}/app")
    page.sees("set MINNORM_HOST=other.test")
    expect(page.slider("Samples n")).to_have_count(0)


def test_a_remapped_port_is_let_in_and_other_origins_are_not(hosted):
    async def enter(origin):
        (await Student().join(hosted.url, origin)).leave()

    run(enter("http://localhost:8080"))
    for origin in ("http://other.test", "http://localhost.other.test", "null"):
        with pytest.raises(HTTPClientError, match="403"):
            run(enter(origin))


def test_it_listens_on_loopback_only(hosted):
    listening = [
        c.laddr.ip for c in psutil.Process(hosted.process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_on_every_address_it_names_those_that_others_can_reach(monkeypatch):
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in (("lo", "127.0.0.1"), ("wifi", "192.0.2.7"))
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(interfaces, SimpleNamespace(isup=True)))
    assert host_names("0.0.0.0") == ["localhost", "192.0.2.7"]
    assert host_names("127.0.0.1") == ["localhost"]


@pytest.mark.parametrize(("name", "value"), [("MINNORM_HOST", "*"), ("MINNORM_WORKERS", "many")])
def test_a_faulty_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    done = subprocess.run([MINNORM, "serve", "--port", "0"], capture_output=True, text=True, timeout=60)
    assert done.returncode and done.stderr.startswith(f"minnorm: The setting {name}")


def test_limits_hold_whatever_a_link_or_a_message_says(visit, hosted):
    page = visit("n=61&d=4&draws=1001&p=12", url=hosted.url)
    for words in (
        "n may be at most 60",
        "d may be at most 3",
        "draws must be a whole number from 1 to 1,000",
    ):
        page.sees(words)
    shows(page, Experiment(p=12))

    async def insist():
        student = await Student().join(hosted.url)
        for word, value, refusal in [
            ("n", 61, "at most 60"),
            ("p", 10**9, "to 2,000"),
            ("s", "x", "must be a number"),
        ]:
            await student.timed(word, value, refusal)
        await student.move_p(50)
        student.leave()

    run(insist())


@pytest.mark.thorough
def test_a_held_key_ends_on_its_last_value_while_others_work(visit, hosted):
    page = visit(url=hosted.url)
    shows(page, Experiment())
    page.slider("Sampling seed").focus()
    for _ in range(40):
        page.tab.keyboard.down("ArrowRight")
    shows(page, Experiment(seed=49))

    async def flood():
        flooder, other = await asyncio.gather(Student().join(hosted.url), Student().join(hosted.url))
        for seed in range(1000, 1500):
            flooder.set("seed", seed)
        flooder.set("p", 77)
        await other.move_p(80)
        replies = 0
        while "The fit with p = 77" not in await flooder.reply("The fit with"):
            replies += 1
        return replies

    assert run(flood()) < 250  # most of the 500 were never computed


def test_pages_that_vanish_during_a_reply_leave_no_traceback(hosted):
    async def vanish():
        for p in range(200, 210):
            student = await Student().join(hosted.url)
            student.set("p", p)
            student.socket.protocol.stream.close()
        await (await Student().join(hosted.url)).move_p(50)

    run(vanish())
    assert "Traceback" not in hosted.output()


@pytest.mark.thorough
def test_simultaneous_visitors_see_their_own_results(visit):
    pages = [visit() for _ in range(3)]
    for seed, page in enumerate(pages):
        page.type("Sampling seed", 40 + seed)
    for seed, page in enumerate(pages):
        shows(page, Experiment(seed=40 + seed))


@pytest.mark.thorough
def test_the_heaviest_job_does_not_hold_up_the_others(server):
    async def race():
        heavy = await Student().join(server.url + "?basis=harmonics&d=8&s=6&n=500&p=2000")
        light = await Student().join(server.url)
        finished = asyncio.ensure_future(heavy.reply("The error is smallest"))
        await light.timed("seed", 4321, "The error is smallest")
        for p in range(40, 45):
            await light.move_p(p)
        overtaken = not finished.done()
        await finished
        return overtaken

    assert run(race())


@pytest.mark.thorough
def test_a_huge_upload_gets_a_message_and_the_page_lives(visit):
    page = visit()
    page.click("Your data")
    page.upload("Upload a table", b"1,2\n" * 6_000_000)
    page.sees("at most 5 MB, and this one is 22.9 MB")
    page.type("Parameters p", 20)
    shows(page, Experiment(p=20))


@pytest.mark.thorough
def test_after_a_lost_connection_or_a_restart_the_page_comes_back(visit):
    remember = (
        "WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this } }"
    )
    with Server.minnorm() as first:
        page = visit(url=first.url, script=remember)
        page.type("Samples n", 21)
        shows(page, Experiment(n=21))
        with page.tab.expect_event("load"):
            page.tab.evaluate("socket.close()")
        page.type("Sampling seed", 5)
        shows(page, Experiment(n=21, seed=5))
    page.sees("The connection to the server was lost")
    with Server.minnorm(port=first.port):
        expect(page.tab.get_by_text("The connection to the server was lost")).to_be_hidden()
        page.type("Parameters p", 30)
        shows(page, Experiment(n=21, seed=5, p=30))
        page.close_after_a_lost_connection()


@pytest.mark.parametrize("workers", [1, thorough(2)])
def test_sigterm_ends_every_process(visit, workers):
    with Server.minnorm(env={"MINNORM_WORKERS": str(workers)}) as own:
        for seed in range(workers):
            page = visit(f"seed={seed}", url=own.url)
            shows(page, Experiment(seed=seed))
            page.close()
        family = psutil.Process(own.process.pid).children(recursive=True)
        own.process.send_signal(signal.SIGTERM)
        assert own.process.wait(10) == 0

        def ended():
            assert not [each for each in family if each.is_running() and each.status() != "zombie"]

        eventually(ended, 10)


@pytest.mark.thorough
def test_closed_pages_leave_memory(tmp_path):
    """Counted in live objects, which is exact where a process's size is not."""
    counter = tmp_path / "count.py"
    counter.write_text(
        "import gc, panel as pn\ngc.collect()\n"
        "alive = sum(type(each).__name__ in ('State', 'Card', 'Slider') for each in gc.get_objects())\n"
        "pn.Row('').servable(title=f'alive {alive} objects')"
    )
    quickly = "--unused-session-lifetime", "3000", "--check-unused-sessions", "200"
    with Server.panel("app", counter, arguments=quickly) as own:

        def alive():
            return int(urlopen(f"http://127.0.0.1:{own.port}/count").read().split(b"alive ")[1].split()[0])

        async def round_of_visits():
            students = [
                await Student().join(f"{own.url}?view={view}&draws=3")
                for view in ("explore", "draws", "peak")
            ]
            for student in students:
                await student.timed("seed", 77, "smallest")
            while_open = alive()
            for student in students:
                student.leave()
            return while_open

        before = alive()
        for _ in range(2):
            assert run(round_of_visits()) > before + 20
            eventually(lambda: np.testing.assert_equal(alive(), before))
