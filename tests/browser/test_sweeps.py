"""The browser follows a slider by itself. The link to the server is stalled or cut to prove it."""

import re
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

import minnorm_core as mn

from .driver import eventually
from .expected import shows, shows_frame
from .network import Link

START = mn.Experiment(n=23, p=21, seed=4)
QUERY = "n=23&p=21&seed=4"


@pytest.fixture
def link(server):
    with Link(server.url) as running:
        yield running


@pytest.fixture
def visit(visit):
    return partial(visit, saves_data=False)


def step(page, label, times=1):
    for _ in range(times):
        page.slider(label).press("ArrowRight")


def test_p_moves_with_no_round_trip_and_never_on_stale_frames(visit, link):
    page = visit(QUERY, link.url)
    page.slider("Parameters p").focus()
    page.has_frames(22, 30)
    link.is_stalled = True
    for p, regime in ((22, "Under-parameterised"), (23, "At the threshold"), (24, "Over-parameterised")):
        step(page, "Parameters p")
        shows_frame(page, START.changed(p=p))
        page.sees(regime)
        expect(page.tab.locator(".tools math").first).to_contain_text(str(p))

    step(page, "Sampling seed")
    step(page, "Parameters p")
    page.tab.wait_for_timeout(300)
    shows_frame(page, START.changed(p=24))  # the frame for 25 is of the old seed
    link.is_stalled = False
    shows(page, START.changed(p=25, seed=5))
    page.has(p=25, seed=5)


def test_a_zoom_and_a_typed_value_get_the_servers_precision(visit):
    page = visit(QUERY)
    page.has_frames(22, 23)
    step(page, "Parameters p")
    shows_frame(page, START.changed(p=22))
    page.drag(page.pixel("fit", -0.1, 0.9), page.pixel("fit", 0.1, 0.5))
    shows(page, START.changed(p=22))
    step(page, "Parameters p")
    shows(page, START.changed(p=23))
    page.click("Reset zoom")
    page.has_frames(24)
    step(page, "Parameters p")
    page.type("Parameters p", 23)
    shows(page, START.changed(p=23))


def test_without_a_connection_p_still_moves_and_nothing_is_lost(visit, link):
    page = visit(QUERY, link.url)
    page.has_frames(22, 23)
    link.cut()
    page.sees("p still moves")
    step(page, "Parameters p", 2)
    step(page, "Sampling seed")
    shows_frame(page, START.changed(p=23))
    expect(page.tab.get_by_role("textbox", name="Sampling seed")).to_have_value("4")
    with page.tab.expect_event("load"):
        link.is_cut = False
    shows(page, START.changed(p=23))

    link.is_stalled = True  # a change that the server never hears of
    step(page, "Samples n")
    link.cut()
    link.is_stalled = False
    with page.tab.expect_event("load"):
        link.is_cut = False
    shows(page, START.changed(p=23, n=24))
    page.close_after_a_lost_connection()


@pytest.mark.thorough
def test_training_time_plays_in_the_browser(visit, link):
    page = visit("view=training", link.url)
    page.slider("Steps t").focus()
    page.has_frames(0, 200, 10**14)
    e = mn.Experiment(n=20, p=201, s=1, noise=0.2, q=2)
    f = mn.gradient_descent(e.problem.basis, e.problem.weight, *e.problem.draw(e.seed), e.p, 1000)
    link.is_stalled = True
    step(page, "Steps t")
    page.sees("The fit after 1,000 steps")
    line = page.marks("second")["fit"]
    np.testing.assert_allclose(line["y"], f(line["x"][:, None]), atol=5e-4)
    page.click("▶ Play")
    expect(page.tab.get_by_role("heading", name=re.compile(r"after \d0? steps"))).to_be_visible()
    page.click("Stop")
    link.is_stalled = False
    box = page.tab.get_by_role("textbox", name="Steps t")
    eventually(lambda: np.testing.assert_equal(page.query()["steps"], box.input_value()))


@pytest.mark.thorough
def test_a_sphere_gets_the_frames_near_p(visit, link):
    page = visit("basis=harmonics&p=50", link.url)
    page.slider("Parameters p").focus()
    page.has_frames(45, 51, 55)
    link.is_stalled = True
    step(page, "Parameters p")
    page.sees("The fit with p = 51")
    framed = page.marks("fit", 1)["fit"]["image"]
    link.is_stalled = False
    page.has(p=51)
    page.tab.locator(".hint").click()  # any other action brings the exact picture
    eventually(
        lambda: np.testing.assert_(
            not np.array_equal(page.marks("fit", 1)["fit"]["image"], framed, equal_nan=True)
        )
    )
    exact = page.marks("fit", 1)["fit"]["image"]
    inside = (exact > 0) & (exact < 1)
    assert inside.sum() > 1000 and np.abs(exact - framed)[inside].max() < 1.2 / 256


def test_a_first_visit_is_light_and_a_second_loads_nothing_again(visit, link):
    page = visit(url=link.url)
    shows(page, mn.Experiment())
    loaded = page.tab.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert not [name for name in loaded if "bokeh-gl" in name or "two-math.woff2" in name]
    page.tab.reload()
    shows(page, mn.Experiment())
    fetched = "performance.getEntriesByType('resource').filter((each) => each.transferSize > 2000)"
    assert page.tab.evaluate(f"{fetched}.map((each) => each.name)") == []
    eventually(lambda: np.testing.assert_("data:image/svg+xml" in page.tab.request.get(link.url).text()))
