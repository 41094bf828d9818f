"""A server on loopback and a page in Chromium, for the tests and the benchmarks."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import psutil
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
MINNORM = Path(sys.executable).with_name("minnorm")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
FOLDER = tempfile.TemporaryDirectory()  # for the servers' classes
FOLDED = "Weight", "Sampler", "Ridge", "Error norm"
PATIENCE = 90  # seconds; studies run at the lowest priority, beside the other tests
expect.set_options(timeout=1000 * PATIENCE)
PLOTS = """(card) => {
  const models = (window.Bokeh?.documents ?? []).flatMap((document) => [...document.all_models])
  if (location.protocol === "file:") {
    const within = (el) => el && (el.classList?.contains(card) || within(el.parentNode ?? el.host))
    return Bokeh.index.roots.filter((view) => within(view.el)).map((view) => view.model)
  }
  return models.findLast((model) => model.css_classes?.includes(card))?.data.plots ?? []
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=PATIENCE):
    """Retry an assertion until it holds. The pauses grow, since checks take the CPU from what they await."""
    deadline = time.monotonic() + seconds
    pause = 0.1
    while True:
        try:
            return check()
        except AssertionError, LookupError, OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(pause)
            pause = min(pause + 0.1, 0.4)


class Server:
    """A child process that listens on `port` while the context lasts."""

    def __init__(self, command, port, path="/app", log=os.devnull, env=None, cwd=ROOT):
        self.command, self.port, self.log, self.cwd = command, port, Path(log), cwd
        self.url, self.env = (
            f"http://127.0.0.1:{port}{path}",
            os.environ | {"MINNORM_CLASSES": f"{FOLDER.name}/{port}.sqlite"},
        )
        self.env |= env or {}

    @classmethod
    def panel(cls, *apps, arguments=(), **options):
        port = free_port()
        command = [sys.executable, "-m", "panel", "serve", *apps, "--address", "127.0.0.1"]
        return cls([*command, "--port", str(port), *arguments], port, f"/{Path(apps[0]).stem}", **options)

    @classmethod
    def minnorm(cls, program=MINNORM, port=None, **options):
        port = port or free_port()
        return cls([program, "serve", "--port", str(port)], port, **options)

    def __enter__(self):
        with self.log.open("w") as log:
            # In a session of its own, its workers' low priority counts against it and not the test run.
            self.process = subprocess.Popen(
                self.command, cwd=self.cwd, env=self.env, stdout=log, stderr=log, start_new_session=True
            )

        def listening():
            if self.process.poll() is not None:
                raise RuntimeError(f"The server stopped:\n{self.output()}")
            socket.create_connection(("127.0.0.1", self.port)).close()

        eventually(listening, 90)
        return self

    def __exit__(self, *_):
        family = self.family() if self.process.poll() is None else []
        self.process.terminate()
        for process in psutil.wait_procs(family, timeout=10)[1]:
            process.kill()
        self.process.wait()

    def output(self):
        return self.log.read_text()

    def cpu_ms(self):
        seconds = 0
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])  # with the children that have ended
        return 1e3 * seconds

    def is_idle(self):
        before = self.cpu_ms()
        time.sleep(0.5)
        return self.cpu_ms() - before < 50

    def memory_mb(self):
        return sum(process.memory_full_info().pss for process in self.family()) / 1e6

    def family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]


@contextlib.contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        # The shell draws no window of its own, which saves a third of each visit.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags])
        yield browser
        browser.close()


class Page:
    """The dashboard as a user reaches it: by role and label. `problems` lists script errors,
    failed requests and requests to other hosts."""

    def __init__(self, browser, url, size=(1366, 768), script="", cookies=(), saves_data=True, **options):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(1000 * PATIENCE)
        self.context.add_cookies(list(cookies))
        self.tab, self.problems, host = self.context.new_page(), [], urlsplit(url).netloc
        report = self.problems.append
        self.tab.on("pageerror", lambda error: report(str(error)))
        self.tab.on("console", lambda line: line.type == "error" and report(line.text))
        self.tab.on(
            "request", lambda r: r.url.startswith("http") and urlsplit(r.url).netloc != host and report(r.url)
        )
        self.tab.add_init_script(script)
        if saves_data:  # or every test would wait for sweeps that it does not use
            self.tab.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
        self.tab.goto(url)

    def close(self):
        self.context.close()

    def close_after_a_lost_connection(self):
        """The browser's reports of that are no problem."""
        self.close()
        self.problems[:] = [
            each for each in self.problems if not re.search("net::|[sS]ocket|[cC]onnect", each)
        ]

    def type(self, label, value):
        self.unfold(label)
        box = self.tab.get_by_role("textbox", name=label)
        box.fill(str(value))
        box.press("Enter")

    def slider(self, label):
        return self.tab.get_by_role("slider", name=label)

    def choose(self, label, value):
        """By the text that the menu shows."""
        self.unfold(label)
        self.tab.get_by_role("combobox", name=re.compile(f"^{label}")).select_option(label=value)

    def unfold(self, label):
        more = self.tab.get_by_role("button", name="More settings")
        if label.startswith(FOLDED):
            self.tab.locator(".foot p").first.wait_for(state="attached")
            if more.is_visible():
                more.click()

    def click(self, label):
        self.tab.get_by_role("button", name=label, exact=True).click()

    def sees(self, text):
        expect(self.tab.get_by_text(text).first).to_be_visible()

    def settles(self):
        """Wait until nothing is being computed."""
        expect(self.tab.locator(".busy, progress")).to_have_count(0, timeout=120_000)

    def download(self, label):
        with self.tab.expect_download() as started:
            self.click(label)
        return started.value.path().read_bytes()

    def upload(self, label, content, name="table.csv"):
        self.tab.get_by_label(label).set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )

    def query(self):
        address = urlsplit(self.tab.evaluate("location.href"))
        return dict(parse_qsl(address.fragment or address.query))

    def has(self, **values):
        """Wait until the address holds these values."""

        def check():
            assert self.query().items() >= {name: str(value) for name, value in values.items()}.items()

        eventually(check)

    def marks(self, card, chart=0):
        """The data of each mark of one plot by name, as the browser holds them."""
        script = f"""([card, chart]) => (({PLOTS})(card)[chart]?.renderers ?? []).map((renderer) =>
            [renderer.name, Object.fromEntries(Object.entries(renderer.data_source.data).map(
              ([name, values]) => [name, JSON.stringify([...(name == "image" ? values[0] : values)])]))])"""
        found = self.tab.evaluate(script, [card, chart])
        return {name: {k: _column(k, v) for k, v in mark.items()} for name, mark in found}

    def has_frames(self, *values):
        """Wait until the browser can show these values of the swept slider by itself."""
        hub = "window.Bokeh?.index.roots.find((root) => root.minnorm)?.minnorm"
        known = (
            f"(values) => values.every((value) => {hub}?.frames?.().some((frame) => frame.value === value))"
        )
        self.tab.wait_for_function(known, arg=list(values), polling=100)

    def x_range(self, card, chart=0):
        return self.tab.evaluate(
            f"([card, i]) => (({{start, end}}) => [start, end])(({PLOTS})(card)[i].x_range)", [card, chart]
        )

    def pixel(self, card, x, y, chart=0):
        """Where a point of a plot is on the screen."""
        script = f"""([card, chart, x, y]) => {{
          const plot = ({PLOTS})(card)[chart], view = plot && Bokeh.index.find_one(plot)
          if (!view?.has_finished()) return null
          const box = view.el.getBoundingClientRect()
          return [box.left + view.frame.x_scale.compute(x), box.top + view.frame.y_scale.compute(y)]
        }}"""
        return self.tab.wait_for_function(script, arg=[card, chart, float(x), float(y)]).json_value()

    def drag(self, start, end):
        self.tab.mouse.move(*start)
        self.tab.mouse.down()
        self.tab.mouse.move(*end, steps=6)
        self.tab.mouse.up()


def _column(name, text):
    return json.loads(text) if name == "text" else np.array(json.loads(text), float)
