"""The studies' views."""

import numpy as np
import pytest
from minnorm_app.session.display import VIEWS
from playwright.sync_api import expect

import minnorm_core as mn
from minnorm_core import studies

from ..marks import thorough
from .driver import eventually
from .expected import shows

KINK = mn.Experiment(n=20, target="kink", s=1.25).problem
EXPECTED = {  # a view's first plot: one column of its readings, and the same from the library
    "peak": ("smallest singular value", lambda: studies.anatomy(KINK, 9, 400).smallest_singular_value),
    "convergence": ("α_p", lambda: studies.convergence(KINK, 9, 400).alpha),
    "optimal": ("interpolant h+g_p", lambda: studies.near_optimal(KINK, 9, 400).corrected),
    "draws": ("test error", lambda: studies.many_draws(KINK, [KINK.weight], 400, range(9, 14)).mean[0]),
    "rates": ("plateau", lambda: studies.rates(KINK, np.geomspace(10, 400, 11).round(), 9).plateau),
}


def plots(page, column, expected):
    eventually(
        lambda: np.testing.assert_allclose(page.marks("first")["readings"][column], expected, rtol=1e-4)
    )


def test_each_view_plots_the_librarys_numbers(visit):
    page = visit("n=20&target=kink&s=1.25&draws=5")
    for view, (column, compute) in EXPECTED.items():
        page.click(VIEWS[view])
        plots(page, column, compute())


@pytest.mark.parametrize("space", ["basis=ntk", "data=seattle"])
@pytest.mark.thorough
def test_every_view_works_on_a_surface_and_on_a_table(visit, space):
    """tests/app/test_words.py draws every view on the other spaces."""
    page = visit(f"{space}&n=12&draws=3")
    for view in ("draws", "peak", "convergence", "optimal", "landscape", "rates"):
        page.click(VIEWS[view])
        page.has(view=view)
        page.settles()
        if "data" in space and view == "optimal":
            page.sees("a table is known only at its rows")
        else:
            expect(page.tab.get_by_role("alert").filter(visible=True)).to_have_count(0)
            eventually(lambda: np.testing.assert_(page.marks("first")))


@pytest.mark.thorough
def test_the_isotropic_weight_drops_out_as_d_grows(visit):
    page = visit("view=dimension&s=1.25")
    page.settles()
    eventually(lambda: np.testing.assert_equal(len(page.marks("second")["d = 4"]["x"]), 5))
    assert [f"d = {d}" in page.marks("first") for d in range(1, 5)] == [True, True, False, False]


def test_dimension_keeps_its_controls_on_the_ntk(visit):
    page = visit("view=dimension&basis=ntk&sampler=fibonacci&s=0.5")
    page.sees("Raise s")
    page.type("Smoothness s", 0.75)
    page.sees("“Fibonacci” does not exist on every torus")


def test_the_kernel_comes_back_after_there_was_none(visit):
    page = visit("view=convergence&s=0&p=inf")
    page.sees("There is no kernel")
    page.type("Parameters p", 9)
    eventually(lambda: np.testing.assert_allclose(page.marks("second")["truncated"]["y"].max(), 9))


def test_a_click_on_the_landscape_sets_the_sliders(visit):
    page = visit("view=landscape")
    eventually(lambda: page.marks("second")["errors"])
    page.settles()
    page.tab.mouse.click(*page.pixel("second", 60, 1.5))
    page.has(s=1.5, p=60)
    page.tab.mouse.click(*page.pixel("first", 100, 31.8))
    page.has(n=33, p=100)
    page.tab.wait_for_timeout(400)  # or Bokeh takes two clicks for a double one
    page.tab.mouse.click(*page.pixel("first", 235, 120))
    page.has(n=120)


def long_study(visit, seed):
    """So long that any machine asks first, and once it is agreed to, nothing holds it up."""
    page = visit(f"view=draws&n=260&draws=1000&seed={seed}")
    page.click("Compute it")
    expect(page.tab.get_by_role("heading", name="over")).to_contain_text("draws")
    return page


def test_a_long_study_fills_in_stalls_nobody_and_can_be_cancelled(visit):
    page, other = long_study(visit, 3000), visit()
    other.type("Sampling seed", 31)
    shows(other, mn.Experiment(seed=31))
    page.type("Parameters p", 150)
    page.sees("One draw at p = 150")
    assert 0 < float(page.tab.get_by_role("progressbar").get_attribute("value")) < 1
    page.click("Cancel")
    page.sees("Continue")
    page.click("Figure 1")
    page.has(n=35, draws=100)
    page.sees("over 100 draws")


@pytest.mark.thorough
def test_hours_of_work_wait_for_consent(visit, server):
    page = visit("view=draws&n=220&draws=1000")
    page.sees("The rest takes about")
    eventually(lambda: np.testing.assert_(server.is_idle()), 10)
    page.click("Compute it")
    page.sees("minutes left")
    page.click("Dark theme")
    page.has(theme="dark")
    page.click("Cancel")
    eventually(lambda: np.testing.assert_(server.is_idle()), 10)


def test_an_early_cancel_leaves_no_old_figure(visit):
    page = visit("view=optimal&target=kink")
    page.sees("Three errors")
    page.choose("Basis", "Spherical harmonics")
    page.type("Samples n", 500)
    page.has(n=500)
    page.click("Cancel")
    page.sees("Cancelled.")
    expect(page.tab.locator(".card canvas")).to_have_count(0)


@pytest.mark.parametrize(
    ("leave", "seed"),
    [(lambda page: page.close(), 1000), thorough(lambda page: page.click("Explore"), 2000)],
    ids=["close", "tab"],
)
def test_a_study_stops_when_nobody_watches(visit, server, leave, seed):
    page = long_study(visit, seed)
    assert not server.is_idle()
    leave(page)
    eventually(lambda: np.testing.assert_(server.is_idle()), 15)


def test_the_error_band_holds_the_target_or_says_why_there_is_none(visit):
    page = visit("target=analytic&s=2")
    page.click("Error band")
    page.sees("The band is sure to hold the target")
    band, target = eventually(lambda: (page.marks("fit")["band"], page.marks("fit")["target"]))
    low, high = np.split(band["y"][:-1], 2)
    assert (
        (low - 1e-6 <= target["y"]).all()
        and (target["y"] <= high[::-1] + 1e-6).all()
        and np.ptp(high[::-1] - low) < 1
    )
    page.choose("Target", "Kink")
    page.sees("two standard deviations")
    page.type("Smoothness s", 0.5)
    page.sees("No band: it needs a kernel")


def test_the_peak_is_filled_in_and_its_cause_named(visit):
    page = visit("n=205&p=205&seed=1&target=analytic&s=2")
    page.sees("rounding the data to float64")
    problem = mn.Experiment(n=205, target="analytic", s=2).problem
    assert np.isnan(problem.curves([problem.weight], 260, 1)[0].error[204])
    assert np.isfinite(page.marks("error")["readings"]["test error"]).all()
