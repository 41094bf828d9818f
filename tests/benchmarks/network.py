"""What a visitor feels at 100 ms and 10 Mbit/s. A move is a key press, timed to its last paint."""

from statistics import median

from ..browser.driver import Server, chromium
from ..browser.network import Link
from .browser import opened, press
from .report import ms, row, table

TURNS = 3
LINKS = {"Loopback": {}, "100 ms, 10 Mbit/s": {"round_trip": 0.1, "bits_per_second": 1e7}}


def visit(browser, server, first_seed, line):
    with Link(server.url, **line) as link:
        page = opened(browser, link.url)
        first = page.tab.evaluate("probe.paints[0].t") / 1e3
        poster = (
            page.tab.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime") / 1e3
        )
        page.tab.wait_for_timeout(2500)
        loaded = link.down.carried
        page.slider("Parameters p").focus()
        page.has_frames(1, 400)
        sweep = link.down.carried - loaded
        p = median(press(page, "Parameters p") for _ in range(7))
        page.type("Sampling seed", first_seed)
        page.tab.wait_for_timeout(1000)
        seed = median(press(page, "Sampling seed") for _ in range(5))
        page.close()
    return poster, first, p, seed, loaded, sweep


def run():
    table("On a slow network", "", *LINKS)
    with chromium() as browser, Server.minnorm() as server:
        opened(browser, server.url).close()
        while not server.is_idle():
            pass
        turns = [
            [visit(browser, server, 20 + 20 * turn + 10 * i, line) for i, line in enumerate(LINKS.values())]
            for turn in range(TURNS)
        ]
    names = "First picture", "First live plot", "Move p", "New seed", "First visit", "The rest of the sweep"
    for place, name in enumerate(names):
        values = [median(turn[i][place] for turn in turns) for i in range(len(LINKS))]
        row(name, *(ms(value) if place < 4 else f"{value / 1e3:,.0f} kB" for value in values))
