"""From a control to pixels, in Chromium."""

import time
from pathlib import Path
from statistics import median

import numpy as np
from minnorm_app.figures.files import FORMATS
from minnorm_app.session.display import VIEWS
from playwright.sync_api import expect

from ..browser.driver import PLOTS, Page, Server, chromium
from .library import file_of
from .report import ms, row, seconds, table, times

BASELINE = Path(__file__).with_name("baseline_app.py")
PROBE = Path(__file__).with_name("probe.js").read_text()
TURNS = 8
QUIET = 700  # ms without a message or a paint, after which a change is complete
PRESS = (
    "addEventListener('keydown', (event) => (probe.pressed = event.timeStamp), { once: true, capture: true })"
)
STAGES = f"""async (seed) => {{
  const start = performance.now(), [, last] = await probe.move(["seed", seed, 4, 6000])
  const first = (card) => probe.paints.find(({{ plot }}) => plot.endsWith(({PLOTS})(card)[0].id)).t - start
  return [first("fit"), first("error"), last]
}}"""
SPACES = {
    "Circle": "",
    "Interval": "basis=legendre",
    "Real line": "basis=hermite",
    "T²": "d=2",
    "T², mixed": "d=2&weight=mixed",
    "S²": "basis=harmonics",
    "NTK on S²": "basis=ntk",
    "Random ReLU": "basis=relu",
    "T³": "d=3",
    "T⁶": "d=6&s=4",
    "S⁷": "basis=harmonics&d=8&s=4",
    "Circle, n = 8": "n=8",
}
LARGE = {"Circle": "n=500&p=1200", "S²": "basis=harmonics&n=500&p=1200"}


def baseline_server():
    return Server.panel(BASELINE, env={"OPENBLAS_NUM_THREADS": "1", "BOKEH_ALLOW_WS_ORIGIN": "127.0.0.1"})


def opened(browser, url, plots=3):
    page = Page(browser, url, size=(1366, 1100), script=PROBE, saves_data=False)
    page.tab.wait_for_function(f"Object.keys(probe.shown).length >= {plots}", polling=50, timeout=120_000)
    page.tab.wait_for_timeout(500)
    return page


def move(page, word, values, plots=2, quiet=400):
    return median(page.tab.evaluate("probe.move", [word, value, plots, quiet])[1] for value in values) / 1e3


def press(page, label):
    page.slider(label).focus()
    page.tab.evaluate(f"probe.paints = []; {PRESS}")
    page.tab.keyboard.press("ArrowRight")
    page.tab.wait_for_function(
        "probe.paints.length && performance.now() - probe.paints.at(-1).t > 600", polling=100
    )
    return page.tab.evaluate("probe.paints.at(-1).t - probe.pressed") / 1e3


def visit(browser, server, turn):
    """Seconds for each row of `headline`."""
    cpu, page = server.cpu_ms(), opened(browser, server.url)
    load = page.tab.evaluate("probe.paints[0].t") / 1e3, (server.cpu_ms() - cpu) / 1e3
    p = early = move(page, "p", range(40 + turn, 86, TURNS))  # set on the model, which takes no frame
    if page.slider("Parameters p").count() and page.tab.locator(".readout").count():
        page.slider("Parameters p").focus()
        page.has_frames(1, 400)
        p = median(press(page, "Parameters p") for _ in range(5))
    seed = move(page, "seed", range(511 + turn, 532, TURNS), 3)
    page.close()
    return p, early, seed, *load


def headline(browser, server):
    """Taking turns, so that a slow spell of the machine hits both. The first visit loads modules."""
    with baseline_server() as plain:
        visits = [[visit(browser, each, turn) for each in (server, plain)] for turn in range(TURNS)]
    table("In the browser", "Work", "minnorm", "Baseline", "Ratio")
    names = (
        "Move p",
        "Move p through the server",
        "New seed",
        "First plot of a new visitor",
        "Server CPU for a new visitor",
    )
    for name, own, theirs in zip(names, *np.median(visits[1:], axis=0), strict=True):
        row(name, ms(own), ms(theirs), times(theirs / own))


def controls(browser, server):
    table("Controls, to pixels", "Space", "p, through the server", "s", "n", "Seed")
    for name, query in SPACES.items():
        page = opened(browser, f"{server.url}?{query}", 5)
        page.tab.wait_for_timeout(QUIET)
        p = move(page, "p", range(41, 86, 5))
        s = ""
        if "ntk" not in query and "relu" not in query:
            s = ms(move(page, "s", [4.25, 4.5, 4.75, 5.25, 5.5], 2, QUIET))
            page.type("Smoothness s", 4 if "s=4" in query else 3)
        page.tab.wait_for_timeout(QUIET)
        seed = move(page, "seed", range(621, 626), 4, QUIET)
        first = 9 if "n=8" in query else 36
        n = move(page, "n", range(first, first + 5), 4, QUIET)
        row(name, ms(p), s, ms(n), ms(seed))
        page.close()


def stages(browser, server):
    """The error plot is painted for the current curve, for all five, and in extended precision."""
    table("A new seed at n = 500", "Space", "Fit", "First curve", "Finished")
    for name, query in LARGE.items():
        page = opened(browser, f"{server.url}?{query}", 5)
        page.tab.wait_for_timeout(10_000)
        found = [page.tab.evaluate(STAGES, seed) for seed in range(631, 634)]
        row(name, *map(ms, np.median(found, axis=0) / 1e3))
        page.close()


def views(browser, server):
    table("Studies, after a new seed", "View", "First picture", "Finished")
    for name in list(VIEWS)[1:]:
        page = opened(browser, f"{server.url}?view={name}&seed=700", 1)
        expect(page.tab.get_by_role("progressbar")).to_have_count(0, timeout=120_000)
        page.tab.wait_for_timeout(500)
        first, last = page.tab.evaluate("probe.move", ["seed", 900, 1, 1500])
        row(VIEWS[name], ms(first / 1e3), ms(last / 1e3))
        page.close()


def files(browser, server):
    table("Files", "Work", "Time")
    page = opened(browser, server.url)

    def export(kind):
        page.tab.get_by_label("Export this figure").first.click()
        page.download(kind.upper())

    for kind in FORMATS:
        row(f"Export as {kind.upper()}", ms(seconds(lambda _, kind=kind: export(kind))))
    page.click("Your data")
    for rows in (100, 10_000, 100_000):
        file, start = file_of(rows, "csv"), time.perf_counter()
        page.upload("Upload a table", file)
        page.tab.get_by_text(f"{rows:,} of {rows:,} rows used").wait_for()
        row(f"Upload {rows:,} rows", ms(time.perf_counter() - start))
    page.close()


def run():
    with chromium() as browser, Server.minnorm() as server:
        for part in (headline, controls, stages, views, files):
            part(browser, server)
