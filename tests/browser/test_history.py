"""Nothing that a visitor did is lost: Back, Forward, Ctrl-Z, reloads, tables and long links."""

import random

import numpy as np
import pytest
from minnorm_app.session import links
from minnorm_app.session.setup import Setup
from playwright.sync_api import expect

from minnorm_core import Experiment

from ..marks import thorough
from .driver import eventually
from .expected import shows

DEFAULT = Experiment()
TABLES_KEPT = """async () => {
  const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
  return answer((await answer(indexedDB.open("minnorm"))).transaction("tables").objectStore("tables").count())
}"""


def table(rows, offset=0):
    return ("x,y\n" + "".join(f"{k},{offset + np.sin(k):.9f}\n" for k in range(rows))).encode()


def upload(page, content):
    page.click("Your data")
    page.upload("Upload a table", content)
    page.sees("rows used")
    page.click("Close")


def screen(page):
    """The address, and all that the main plots hold."""
    page.settles()
    return (
        page.query(),
        page.marks("error").get("readings"),
        page.marks("fit").get("samples"),
        page.marks("fit").get("pinned"),
    )


def steady(page):
    def unchanged():
        before = screen(page)
        page.tab.wait_for_timeout(250)
        np.testing.assert_equal(screen(page), before)
        return before

    return eventually(unchanged)


def drag_p(page, rng):
    box = page.slider("Parameters p").bounding_box()
    start, end = ((box["x"] + box["width"] * share, box["y"] + 10) for share in (0.3, rng.uniform(0.35, 0.7)))
    page.drag(start, end)


def new_basis(page, rng):
    menu = page.tab.get_by_role("combobox", name="Basis")
    if page.query().get("data"):
        page.click("Remove the table")
    else:
        menu.select_option(index=1 if page.query()["basis"] == "fourier" else 0)


def edit(page, rng):
    if page.query().get("data"):
        return new_basis(page, rng)
    page.click("Edit samples")
    page.sees("Click to add a sample")
    page.tab.wait_for_timeout(200)
    page.tab.mouse.click(*page.pixel("fit", rng.uniform(0.3, 0.45), 0.9))
    eventually(lambda: np.testing.assert_equal(page.query()["sampler"], "edited"))
    page.tab.wait_for_timeout(200)
    return page.click("Edit samples")


ACTIONS = [
    drag_p,
    new_basis,
    edit,
    lambda page, rng: page.type("Sampling seed", rng.randrange(10, 9999)),
    lambda page, rng: page.click("Pin"),
    lambda page, rng: upload(page, table(40, rng.randrange(1, 999))),
]


@pytest.mark.parametrize("seed", [0, thorough(1)])
def test_every_finished_change_is_one_step(visit, seed):
    rng, page = random.Random(seed), visit("noise=0.1")
    shows(page, DEFAULT.changed(noise=0.1))
    steps = [steady(page)]
    for act in rng.sample(ACTIONS, len(ACTIONS)):
        act(page, rng)
        eventually(lambda: np.testing.assert_(page.query() != steps[-1][0]))
        steps.append(steady(page))
    page.tab.reload()
    eventually(lambda: np.testing.assert_equal(screen(page), steps[-1]))
    for count, step in enumerate(reversed(steps[:-1])):
        page.tab.keyboard.press("Control+z") if count % 2 else page.tab.go_back()
        eventually(lambda step=step: np.testing.assert_equal(screen(page), step))
    page.tab.keyboard.press("Control+z")  # never off the site
    for count, step in enumerate(steps[1:]):
        page.tab.keyboard.press("Control+Shift+Z") if count % 2 else page.tab.go_forward()
        eventually(lambda step=step: np.testing.assert_equal(screen(page), step))


def test_back_leaves_a_lesson_and_typing_does_not_block_undo(visit):
    page = visit("n=20")
    page.type("Parameters p", 9)
    shows(page, DEFAULT.changed(n=20, p=9))
    page.tab.keyboard.press("Control+z")
    shows(page, DEFAULT.changed(n=20))
    page.click("Start lesson 1")
    page.has(lesson="u-curve")
    page.tab.go_back()
    shows(page, DEFAULT.changed(n=20))


@pytest.mark.thorough
def test_a_large_pinned_table_outlives_a_reload(visit):
    page = visit("n=12")
    upload(page, table(100_000))
    page.click("Pin")
    page.click("Remove the table")
    page.sees("pinned: another table")
    before = steady(page)
    eventually(lambda: np.testing.assert_equal(page.tab.evaluate(TABLES_KEPT), 1))
    page.tab.reload()
    eventually(lambda: np.testing.assert_equal(screen(page), before))


def test_pastes_do_not_merge_and_the_drawer_follows_the_table(visit):
    page = visit()
    page.click("Your data")
    for rows in (5, 7):
        page.tab.get_by_label("Paste a table").press_sequentially(table(rows).decode()[:-1])
        page.tab.keyboard.press("Tab")
        page.sees(f"{rows} of {rows} rows used")
    page.tab.go_back()
    expect(page.tab.get_by_text("rows used")).to_have_count(0)


@pytest.mark.thorough
def test_a_slow_upload_does_not_overwrite_a_later_choice(visit):
    page = visit()
    page.click("Your data")
    page.upload("Upload a table", table(100_000))
    page.click("Seattle temperatures, 2015")
    page.has(data="seattle")
    page.tab.wait_for_timeout(3000)
    page.has(data="seattle")


@pytest.mark.thorough
def test_a_long_link_asks_the_server_for_a_short_one(visit):
    points = tuple(np.linspace(-0.49, 0.49, 500).round(6))
    experiment = DEFAULT.changed(sampler="edited", points=points, p=9)
    page = visit(links.query(Setup(experiment, pinned=experiment.changed(p=5))))
    eventually(
        lambda: np.testing.assert_(
            page.tab.evaluate("location.search.length < 2 && location.hash.length > 8000")
        )
    )
    page.tab.reload()
    eventually(lambda: np.testing.assert_allclose(page.marks("fit")["samples"]["x"], points, atol=1e-6))
    expect(page.tab.get_by_role("textbox", name="Samples n")).to_have_value("500")


def test_the_n_box_counts_the_points_of_a_grid(visit):
    expect(visit("d=2&sampler=equispaced").tab.get_by_role("textbox", name="Samples n")).to_have_value("25")


def test_a_pin_keeps_its_extended_fit_and_survives_a_pole(visit):
    page = visit("n=120&p=120&seed=1&pin.n=120&pin.p=120&pin.seed=0")
    problem = DEFAULT.changed(n=120).problem
    expected = problem.error(problem.fit(120, 0, extended=True), 0)
    assert np.isnan(problem.curves([problem.weight], 120, 0)[0].error[-1])
    eventually(
        lambda: np.testing.assert_allclose(page.marks("error")["pinned fit"]["y"], [expected], rtol=0.01)
    )
    page = visit("target=formula&formula=1/x")
    page.click("Pin")
    page.choose("Target", "Kink")
    page.sees("The pin cannot be drawn")


@pytest.mark.thorough
def test_blocked_storage_costs_only_the_table_after_a_reload(visit):
    blocked = (
        "for (const name of ['sessionStorage', 'indexedDB']) Object.defineProperty(window, name,"
        " { get() { throw Error('blocked') } })"
    )
    page = visit(script=blocked)
    upload(page, table(9))
    page.has(data="own")
    page.tab.reload()
    page.sees("which a link cannot carry")


@pytest.mark.thorough
def test_exports_clicked_in_quick_succession_all_arrive(visit):
    page, names = visit(), []
    shows(page, DEFAULT)
    page.tab.on("download", lambda file: names.append(file.suggested_filename))
    page.tab.locator(".error .export button").evaluate_all("(all) => all.forEach((button) => button.click())")
    eventually(lambda: (page.query(), np.testing.assert_equal(len(set(names)), 4)), 60)
