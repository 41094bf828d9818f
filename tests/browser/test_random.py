"""Seeded random use: never a traceback, a blank plot or a stale one."""

import random
from urllib.parse import urlencode

import pytest
from minnorm_app.session import links
from minnorm_app.session.display import Display
from playwright.sync_api import expect

from minnorm_core import Experiment

from ..marks import thorough
from .driver import eventually
from .expected import shows

JUNK = ["", "²", "5?x", "-1", "1e999", "nan", "inf", "<img src=x>", "'\"", "\0", "0,0", "%", "9" * 30]


def a_value(kind, rng):
    if hasattr(kind, "options"):
        return rng.choice(list(kind.options))
    if hasattr(kind, "low"):
        top = min(kind.high, 60)
        return rng.choice([kind.low, top, round(rng.uniform(kind.low, top), None if kind.whole else 2)])
    return rng.choice(["x^2", "sign(x)", "0.1,0.2,0.2"])


def agrees_with_its_address(page):
    page.settles()
    eventually(lambda: shows(page, links.restore(page.query())[0].experiment, 2), 60)


@pytest.mark.parametrize("seed", [thorough(0), thorough(1)])
def test_a_random_walk_over_the_controls(visit, seed):
    rng, page = random.Random(seed), visit()
    shows(page, Experiment())
    page.click("More settings")
    controls = (
        page.tab.locator(".controls").locator("select, [type=range], .control button").filter(visible=True)
    )
    for step in range(1, 41):
        # Straight on the element, without waiting, so that changes pile up as in impatient hands.
        controls.evaluate_all(
            """(all, [which, share]) => {
              const el = all[Math.floor(which * all.length)]
              if (el.disabled) return
              if (el.nodeName === "BUTTON") return el.click()
              if (el.nodeName === "SELECT") el.selectedIndex = Math.floor(share * el.length)
              else el.value = el.ariaLabel.startsWith("Samples") ? share / 2 : share * 0.8
              el.dispatchEvent(new Event(el.nodeName === "SELECT" ? "change" : "input"))
            }""",
            [rng.random(), rng.random()],
        )
        if step % 10 == 0:
            page.type("Parameters p", p := 100 + step)
            page.has(p=p)
            agrees_with_its_address(page)


@pytest.mark.parametrize("seed", [0, 1, *map(thorough, range(2, 5))])
def test_a_random_link(visit, seed):
    rng, kinds = random.Random(seed), Experiment.kinds() | Display.kinds()
    names = rng.sample(sorted(kinds.keys() - {"view", "lesson", "hide", "band", "mode"}), 14)
    given = {
        name: str(rng.choice(JUNK) if rng.random() < 0.3 else a_value(kinds[name], rng)) for name in names
    }
    page = visit(urlencode(given))
    setup, problems = links.restore(given)
    shows(page, setup.experiment)
    expect(page.tab.get_by_text("Part of the link was ignored")).to_have_count(len(problems))


def test_a_failed_job_shows_a_message_and_the_page_carries_on(visit):
    page = visit("target=formula&formula=1/x")
    page.sees("is not finite")
    page.choose("Target", "Kink")
    shows(page, Experiment(target="kink"))
