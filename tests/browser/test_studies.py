"""The studies' views."""

import numpy as np
import pytest
from minnorm_app.display import VIEWS
from playwright.sync_api import expect

import minnorm_core as mn
from minnorm_core import studies

from .driver import eventually
from .expected import shows

KINK = mn.Experiment(n=20, target="kink", s=1.25).problem
EXPECTED = {  # a view's first plot: one column of its readings, and the same from the library
    "peak": ("smallest singular value", lambda: studies.anatomy(KINK, 9, 400).smallest_singular_value),
    "convergence": ("α_p", lambda: studies.convergence(KINK, 9, 400).alpha),
    "optimal": ("interpolant h+g_p", lambda: studies.near_optimal(KINK, 9, 400).corrected),
    "draws": ("current weight", lambda: studies.many_draws(KINK, [KINK.weight], 400, range(9, 14)).mean[0]),
    "rates": ("plateau", lambda: studies.rates(KINK, np.geomspace(10, 400, 11).round(), 9).plateau),
}


def plots(page, column, expected):
    eventually(
        lambda: np.testing.assert_allclose(page.marks("first")[-1].get(column, 0), expected, rtol=1e-4)
    )


def test_each_view_plots_the_librarys_numbers(visit):
    page = visit("n=20&target=kink&s=1.25&draws=5")
    for view, (column, compute) in EXPECTED.items():
        page.click(VIEWS[view])
        plots(page, column, compute())


@pytest.mark.parametrize(
    "space", ["basis=legendre&q=2", "basis=hermite", "d=2&weight=mixed", "basis=ntk", "data=seattle"]
)
def test_every_view_works_on_every_kind_of_space(visit, space):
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


def test_the_isotropic_weight_drops_out_as_d_grows(visit):
    page = visit("view=dimension&s=1.25")
    page.settles()
    eventually(
        lambda: np.testing.assert_equal([len(mark["x"]) for mark in page.marks("first", 1)[::2]], [5] * 4)
    )
    assert [len(mark["x"]) for mark in page.marks("first", 0)[::2]] == [5, 5, 0, 0]


def test_a_click_on_the_landscape_sets_the_sliders(visit):
    page = visit("view=landscape")
    eventually(lambda: page.marks("second")[0])
    page.settles()
    page.tab.mouse.click(*page.pixel("second", 60, 1.5))
    page.has(s=1.5, p=60)
    page.tab.mouse.click(*page.pixel("first", 100, 21))
    page.has(n=21, p=100)


def test_a_long_study_fills_in_stalls_nobody_and_can_be_cancelled(visit):
    page, other = visit("view=draws&n=100&draws=1000"), visit()
    expect(page.tab.get_by_role("heading", name="over")).to_contain_text("draws")
    other.type("Sampling seed", 31)
    shows(other, mn.Experiment(seed=31))
    page.type("Parameters p", 150)
    page.sees("One draw at p = 150")
    assert 0 < float(page.tab.get_by_role("progressbar").get_attribute("value")) < 1
    page.click("Cancel")
    page.sees("Restart")
    page.click("Figure 1")
    page.has(n=35, draws=100)
    page.sees("over 100 draws")


@pytest.mark.parametrize(
    "leave", [lambda page: page.close(), lambda page: page.click("Explore")], ids=["close", "tab"]
)
def test_a_study_stops_when_nobody_watches(visit, server, leave):
    page = visit("view=draws&n=200&draws=1000&sampler=jittered")
    expect(page.tab.get_by_role("heading", name="over")).to_contain_text("draws")
    assert not server.is_idle()
    leave(page)
    eventually(lambda: np.testing.assert_(server.is_idle()), 15)


def test_the_error_band_holds_the_target_or_says_why_there_is_none(visit):
    page = visit("target=analytic&s=2")
    page.click("Error band")
    page.sees("guaranteed band")
    (band, *_), (target, *_) = eventually(lambda: (page.marks("fit")[1:], page.marks("fit")[2:]))
    low, high = np.split(band["y"][:-1], 2)
    assert (
        (low - 1e-6 <= target["y"]).all()
        and (target["y"] <= high[::-1] + 1e-6).all()
        and np.ptp(high[::-1] - low) < 1
    )
    page.choose("Target", "kink")
    page.sees("norm is infinite for this weight")


def test_the_peak_is_filled_in_and_its_cause_named(visit):
    page = visit("n=205&p=205&seed=1&target=analytic&s=2")
    page.sees("rounding the data to float64")
    problem = mn.Experiment(n=205, target="analytic", s=2).problem
    assert np.isnan(problem.curves([problem.weight], 260, 1)[0].error[204])
    assert np.isfinite(page.marks("error")[-1]["current weight"]).all()
