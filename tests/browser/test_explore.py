"""The main view: every control, every basis, and the link."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from minnorm_core import Experiment, catalog
from minnorm_core.experiment import MENUS

from ..marks import thorough
from .driver import eventually
from .expected import shows

DEFAULT = Experiment()


def test_the_first_screen(visit):
    page = visit()
    shows(page, Experiment(n=35, p=73))
    page.sees("spare parameters help here")
    for words in ("Double descent", "test error", "training error", "Drag"):
        page.sees(words)
    errors = page.marks("error")["readings"]["test error"]
    assert errors[34] > 1000 * errors[:34].min() and errors[34] > 1000 * errors[-1]
    assert page.tab.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == [1366, 768]
    for card in ("error", "fit", "geometry"):
        expect(page.tab.locator(f".card.{card} canvas").first).to_be_in_viewport(ratio=1)


def test_every_control_moves_the_plots_and_the_address(visit):
    page, experiment = visit(), DEFAULT
    steps = [
        (page.type, "Samples n", "n", 21),
        (page.type, "Parameters p", "p", 12),
        (page.type, "Parameters p", "p", 150),
        (page.type, "Smoothness s", "s", 1.25),
        (page.type, "Sampling seed", "seed", 4),
        (page.choose, "Target", "target", "power"),
        (page.type, "Target smoothness r", "r", 1.5),
        (page.choose, "Sampler", "sampler", "jittered"),
        (page.type, "Noise σ", "noise", 0.1),
        (page.type, "Ridge penalty ρ", "ridge", 0.001),
        (page.type, "Error norm q", "q", 2),
        (lambda label, _: page.choose(label, "Legendre (interval)"), "Basis", "basis", "legendre"),
        (page.type, "Parameters p", "p", math.inf),
    ]
    for act, label, name, value in steps:
        act(label, experiment.options(name)[value].label if name in MENUS else value)
        experiment = experiment.changed(**{name: value})
        shows(page, experiment)
        page.has(**{name: value})
    shows(visit(page.tab.url.split("?")[1]), experiment)


def test_sliders_by_keyboard_and_mouse(visit):
    page = visit()
    page.slider("Parameters p").press("ArrowRight")
    shows(page, DEFAULT.changed(p=74))
    expect(page.tab.locator(".tools math").first).to_have_text("f74")
    page.click("Parameters p, infinite")
    page.sees("In the limit")
    page.click("Parameters p, infinite")
    page.has(p=74)
    page.click("Parameters p, infinite")
    page.sees("In the limit")
    page.slider("Parameters p").press("ArrowRight")
    page.slider("Parameters p").press("ArrowLeft")
    page.has(p=2000)
    page.type("Parameters p", 74)
    page.sees("Over-parameterised")
    box = page.slider("Parameters p").bounding_box()
    page.tab.mouse.move(box["x"] + box["width"] * 0.57, box["y"] + 10)
    page.tab.mouse.down()
    page.tab.mouse.move(box["x"] + box["width"] * 0.15, box["y"] + 10, steps=5)
    page.sees("Under-parameterised")  # before the button is released
    page.tab.mouse.up()


def test_a_slider_waits_for_an_answer_and_then_sends_its_newest_value(visit):
    spy = "sent = []; WebSocket = class extends WebSocket { send(s) { sent.push(s); super.send(s) } }"
    page = visit(script=spy)
    shows(page, DEFAULT)
    page.slider("Parameters p").evaluate(
        "(el) => [...Array(30)].map(() => el.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowUp'})))"
    )
    shows(page, DEFAULT.changed(p=103))
    assert re.findall(r'"attr":"value","new":(\d+)', page.tab.evaluate("sent.join()")) == ["74", "103"]


def test_a_typed_value_outlives_older_moves_and_late_answers(visit):
    page = visit()
    shows(page, DEFAULT)
    box = page.tab.get_by_role("textbox", name="Parameters p")
    box.fill("120")
    press = "el.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowUp'}))"
    page.slider("Samples n").evaluate(f"(el) => {press}")  # the answer redraws the track of p
    shows(page, DEFAULT.changed(n=36))
    expect(box).to_have_value("120")
    enter = "el.closest('.control').querySelector('[type=text]').dispatchEvent(new Event('change'))"
    page.slider("Parameters p").evaluate(f"(el) => [{press}, {press}, {enter}]")
    shows(page, DEFAULT.changed(n=36, p=120))


def test_click_hover_and_zoom(visit):
    page = visit()
    shows(page, DEFAULT)
    page.tab.mouse.click(*page.pixel("error", 12, 0.01))
    shows(page, DEFAULT.changed(p=12))
    page.tab.mouse.move(*page.pixel("error", 10, 0.01))
    page.sees(f"{page.marks('error')['readings']['test error'][9]:.3g}")
    page.drag(page.pixel("fit", -0.2, 0), page.pixel("fit", 0.1, 1))
    page.type("Sampling seed", 2)
    shows(page, DEFAULT.changed(p=12, seed=2))
    for chart in (0, 1):
        np.testing.assert_allclose(page.x_range("fit", chart), [-0.2, 0.1], atol=0.01)
    page.click("Reset zoom")
    eventually(lambda: np.testing.assert_allclose(page.x_range("fit"), [-0.5, 0.5], atol=0.01))
    page.drag(page.pixel("fit", -0.2, 0), page.pixel("fit", 0.1, 1))
    expect(page.tab.get_by_role("button", name="Reset zoom")).to_be_visible()
    page.choose("Basis", "Legendre (interval)")
    eventually(lambda: np.testing.assert_allclose(page.x_range("fit"), [-1, 1]))


def test_a_bad_value_gets_a_notice_and_the_others_apply(visit):
    page = visit("n=%C2%B2&p=-3&s=<b>x</b>&seed=4&noise=5?x&target=kink&ridge=%ff")
    shows(page, DEFAULT.changed(seed=4, target="kink"))
    page.sees("n must be a whole number from 2 to 500, not '²'")
    page.sees("not '<b>x</b>'")
    page.type("Samples n", 9000)
    page.sees("not 9000")
    expect(page.tab.get_by_role("textbox", name="Samples n")).to_have_value("35")


def test_withheld_values_and_missing_limits_are_explained(visit):
    page = visit("basis=legendre&sampler=equispaced&n=80&p=80&ridge=1e-40")
    page.sees("float64 cannot resolve")
    page.sees("withheld: beyond float64")
    eventually(
        lambda: np.testing.assert_(np.nanmin(x := page.marks("error")["withheld"]["x"]) < 80 < np.nanmax(x))
    )
    page.type("Smoothness s", 1)
    page.type("Parameters p", "inf")
    page.sees("converges only for s > 1")


def test_an_exact_fit_still_plots(visit):
    page = visit("target=polynomial&sampler=equispaced&p=9")
    shows(page, DEFAULT.changed(target="polynomial", sampler="equispaced", p=9))
    assert 0 < page.marks("error")["marker"]["y"] < 1e-13


USUAL = {("fourier", 2), ("harmonics", 3), ("hermite", 1), ("relu", 1)}


@pytest.mark.parametrize(
    ("basis", "d"),
    [
        (name, d) if (name, d) in USUAL else thorough(name, d)
        for name, space in catalog.BASES.items()
        for d in space.dimensions[: 1 if space.make(space.dimensions[0]).averaged else 2]
        if "-" not in name
    ]
    + [("fourier", 6), thorough("ntk", 8)],
)
def test_every_basis(visit, basis, d):
    page = visit("s=4&sampler=chebyshev")
    page.choose("Basis", catalog.BASES[basis].label)
    page.has(basis=basis)
    if d != catalog.BASES[basis].dimensions[0]:
        page.type("Dimension d", d)
    shows(page, Experiment(s=4, sampler="chebyshev").changed(basis=basis, d=d))


@pytest.mark.thorough
def test_images_on_the_torus_and_a_slice(visit):
    pixels = np.stack(np.meshgrid(*[(np.arange(128) + 0.5) / 128 - 0.5] * 2), axis=-1).reshape(-1, 2)
    for query, points in [
        ({"d": 2, "weight": "mixed"}, pixels),
        ({"d": 3, "axis": 2, "offset": 0.25}, np.insert(pixels, 0, 0.25, axis=1)),
    ]:
        page = visit("target=analytic&" + "&".join(f"{k}={v}" for k, v in query.items()))
        experiment = Experiment(target="analytic", d=query["d"], weight=query.get("weight", "sobolev"))
        shows(page, experiment)
        target, fit = (experiment.problem.target(points), experiment.problem.fit(73, experiment.seed)(points))
        for chart, (name, expected) in enumerate(
            {"target": target, "fit": fit, "error": np.abs(fit - target)}.items()
        ):
            np.testing.assert_allclose(page.marks("fit", chart)[name]["image"], expected, atol=0.03)


def test_the_globe_turns(visit):
    page = visit("basis=harmonics&latitude=0")
    page.choose("View", "Globe")

    def centre():
        return page.marks("fit")["target"]["image"].reshape(160, 160)[79:81, 79:81].mean()

    eventually(lambda: np.testing.assert_equal(page.marks("fit")["target"]["image"].size, 160**2))
    assert centre() == pytest.approx(1, abs=0.01)  # the top of Runge's bump faces us
    x, y = page.pixel("fit", 0, 0)
    page.drag((x, y), (x - 100, y))
    page.has(longitude=60, latitude=0)
    eventually(lambda: np.testing.assert_allclose(centre(), 1 / (1 + 25 / 4), atol=0.01))


def test_the_ntk_explains_itself(visit):
    page = visit("basis=ntk&sampler=antipodal")
    page.sees("antipodal pairs whose directions are linearly dependent")
    expect(page.slider("Smoothness s")).to_be_disabled()
    page.slider("Smoothness s").hover()
    page.sees("Choose a Sobolev weight")
