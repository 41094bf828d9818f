"""A phone with touch, a projector, and an address with a slash."""

import numpy as np
import pytest
from playwright.sync_api import expect

from minnorm_core import Experiment

from .driver import eventually
from .expected import shows

DEFAULT = Experiment()
PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}


def swipe(page, start, by, steps=12):
    session = page.context.new_cdp_session(page.tab)
    path = [{"x": start[0] + by[0] * k / steps, "y": start[1] + by[1] * k / steps} for k in range(steps + 1)]
    for kind, points in [("Start", path[:1]), *(("Move", [point]) for point in path[1:]), ("End", [])]:
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.tab.wait_for_timeout(20)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_phone_shows_the_slider_the_curve_and_the_fit_together(visit):
    page = visit(**PHONE)
    shows(page, DEFAULT)
    controls = page.tab.locator(".controls").bounding_box()
    expect(page.slider("Parameters p")).to_be_in_viewport(ratio=1)
    for card in ("error", "fit"):
        box = page.tab.locator(f".{card} canvas").first.bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= controls["y"] and box["height"] > 150
    assert page.tab.evaluate("document.documentElement.scrollWidth") == 390


def test_swipes_scroll_and_drags_drag(visit):
    page = visit(**PHONE)
    shows(page, DEFAULT)
    x, y = middle(page.slider("Parameters p"))
    swipe(page, (x, y), (-150, 0))
    eventually(lambda: np.testing.assert_array_less(int(page.query()["p"]), 20))
    page.tab.touchscreen.tap(*page.pixel("error", 12, 0.1))
    page.has(p=12)
    swipe(page, page.pixel("fit", 0.2, 0.8), (0, -150))
    eventually(lambda: np.testing.assert_(page.tab.evaluate("scrollY") > 80))
    swipe(page, middle(page.slider("Samples n")), (3, -60))
    eventually(
        lambda: np.testing.assert_(page.tab.locator(".controls").evaluate("(el) => el.scrollTop") > 20)
    )
    shows(page, DEFAULT.changed(p=12))


@pytest.mark.thorough
def test_a_finger_turns_the_globe_all_the_way(visit):
    page = visit("basis=harmonics&projection=globe&latitude=0", **PHONE)
    swipe(page, page.pixel("fit", 0, 0, chart=1), (-100, 50))
    page.has(longitude=60, latitude=30)


def test_a_projector_shows_large_type_without_scrolling(visit):
    page = visit("mode=present", size=(1024, 768))
    shows(page, DEFAULT)
    assert page.tab.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == [1024, 768]
    expect(page.slider("Parameters p")).to_be_in_viewport(ratio=1)
    expect(page.tab.get_by_role("status")).to_have_css("font-size", "22px")
    for card in ("error", "fit"):
        box = page.tab.locator(f".{card} canvas").first.bounding_box()
        assert box["width"] > 440 and box["height"] > 280


def test_a_slash_after_the_address(visit, server):
    shows(visit("seed=2", url=server.url + "/"), DEFAULT.changed(seed=2))
