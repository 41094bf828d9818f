"""Lessons, hands-on tools, data, sharing and access for everyone."""

import datetime
import json
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from minnorm_app.session import course, lessons, links
from playwright.sync_api import expect

from minnorm_core import Experiment
from minnorm_core.drawing.text import number

from ..core.test_tables import workbook
from ..marks import thorough
from .driver import ROOT, Server, eventually
from .expected import shows

DEFAULT = Experiment()
SERIES = [
    [datetime.date(1991, 1, 1) + datetime.timedelta(k), 500 + k / 100 + np.sin(k * k) / 20] for k in range(60)
]
TABLE = "Tides\n\nhour;<i>height</i>\n" + "".join(f"{k};{k % 7},5\n" for k in range(60)) + "60;n/a\n"


def test_a_lesson_by_keyboard_sets_the_controls_and_hides_its_answer(visit):
    page = visit("n=80&basis=legendre")
    page.click("Start lesson 1")

    def press(label):
        expect(page.tab.get_by_role("button", name=label, exact=True)).to_be_focused()
        page.tab.keyboard.press("Enter")

    def reads(tile, experiment):
        error = experiment.problem.error(experiment.problem.fit(experiment.p, 9), 9)
        expect(page.tab.locator(f"dl div:has-text('{tile}') dd").last).to_have_text(number(error))

    for step, onward in zip(
        lessons.library()[0]["u-curve"].steps, ["Next", "Next", "Next lesson"], strict=True
    ):
        before, after = (step.setup(revealed)[0].experiment for revealed in (False, True))
        reads("over the whole domain", before)
        expect(page.tab.locator(".card")).to_have_count(len(step.show))
        expect(
            page.tab.get_by_role("heading", name="Answer").or_(page.tab.get_by_text("plateau"))
        ).to_have_count(0)
        if "error" in step.show:  # the curve stops at the question
            eventually(
                lambda p=before.p: np.testing.assert_equal(page.marks("error")["readings"]["x"][-1], p)
            )
        press("Reveal")
        reads("over the whole domain", after)
        reads("error before", before)
        press(onward)
    page.has(lesson="peak", step=1)
    page.click("Reveal")
    page.click("Back")
    page.has(answer="hidden", p=15)
    page.tab.get_by_role("button", name="Reveal").dblclick()
    page.sees("Far more")
    page.has(step=1, answer="shown")
    page.click("Leave the lesson")
    shows(page, DEFAULT.changed(n=80, basis="legendre"))


WALKED = "peak", "training"


@pytest.mark.parametrize(
    "name", [name if name in WALKED else thorough(name) for name in lessons.library().lessons]
)
def test_every_step_of_a_lesson_draws_its_plots(visit, name):
    page = visit(f"lesson={name}")
    for count, step in enumerate(lessons.library().lessons[name].steps, start=1):
        for answer in ("hidden", "shown"):
            page.has(lesson=name, step=count, answer=answer)
            page.tab.locator(".step .primary button").wait_for()
            cards = [part for part in step.show if part != "formula"]
            expect(page.tab.locator(".card:has(canvas)")).to_have_count(len(cards))
            expect(page.tab.locator(".card .warning")).to_have_count(0)
            page.tab.locator(".step .primary button").click()
    if following := course.following(name):
        page.has(lesson=following, step=1)
    else:
        expect(page.tab.locator(".step")).to_have_count(0)


@pytest.mark.thorough
def test_escape_closes_a_drawer_and_returns_to_its_button(visit):
    page = visit()
    page.click("Lessons")
    expect(page.tab.get_by_role("button", name="Close", exact=True)).to_be_focused()
    page.tab.keyboard.press("Escape")
    expect(page.tab.get_by_role("button", name="Lessons")).to_be_focused()
    expect(page.tab.get_by_text("The U curve")).to_have_count(0)


@pytest.mark.thorough
def test_a_teachers_folder(visit, tmp_path):
    (tmp_path / "Mine.MD").write_text("\ufeff# Week 3\r\n## Look\r\n- set: n=12, p=5\r\nAt $x^2$.")
    (tmp_path / "bad.md").write_text("# Bad\n## Step\n- set: n=1e9")
    with Server.minnorm(env={"MINNORM_LESSONS": str(tmp_path)}) as own:
        page = visit(url=own.url)
        page.click("Lessons")
        page.sees("bad.md, line 3: n must be")
        page.click("Week 3")
        shows(page, DEFAULT.changed(n=12, p=5))
        page.close()


def test_samples_are_added_dragged_deleted_and_restored(visit):
    start = DEFAULT.changed(sampler="edited", points=(-0.3, 0, 0.2))
    page = visit("sampler=edited&points=-0.3,0,0.2")
    page.click("Edit samples")
    page.sees("Click to add a sample")

    def after(act, expected):
        page.tab.wait_for_timeout(400)  # or Bokeh takes two clicks for a double one
        act()
        eventually(
            lambda: np.testing.assert_allclose(page.marks("fit")["samples"]["x"], expected, atol=0.003)
        )

    after(lambda: page.tab.mouse.click(*page.pixel("fit", 0.4, 0.6)), [-0.3, 0, 0.2, 0.4])
    after(lambda: page.drag(page.pixel("fit", 0, 1), page.pixel("fit", -0.1, 1)), [-0.3, -0.1, 0.2, 0.4])
    after(lambda: page.tab.mouse.click(*page.pixel("fit", 0.2, 0.2)), [-0.3, -0.1, 0.4])
    eventually(lambda: np.testing.assert_equal(page.query()["points"].count(","), 2))
    shows(page, links.restore(page.query())[0].experiment)
    for count in (4, 4, 3):
        before = page.query()["points"]
        page.click("Undo")
        eventually(lambda before=before: np.testing.assert_(page.query()["points"] != before))
        assert page.query()["points"].count(",") == count - 1
    shows(page, start)


def test_pin_and_play(visit):
    page = visit("n=12")
    shows(page, DEFAULT.changed(n=12))
    before = page.marks("error")["readings"]["test error"]
    page.click("Pin")
    page.type("Sampling seed", 2)
    shows(page, DEFAULT.changed(n=12, seed=2))
    eventually(
        lambda: np.testing.assert_(
            any(np.array_equal(mark["y"], before) for mark in page.marks("error").values())
        )
    )
    page.sees("pinned: seed = 9")
    page.click("▶ Play")
    for regime in ("Under-parameterised", "Over-parameterised"):
        page.sees(regime)
    page.has(p=48)
    page.sees("▶ Play")


def test_a_formula_and_its_mistakes(visit):
    page = visit()
    page.choose("Target", "Your formula")
    page.type("Formula", "x^2")
    shows(page, DEFAULT.changed(target="formula", formula="x^2"))
    page.type("Formula", "1/x")
    page.sees("“1 / x” is not finite")
    page.type("Formula", "2(x+1)")
    page.sees("Write it as 2 * (x + 1)")
    page.type("Formula", "<b>x")
    page.sees("“▸<b>x”")
    shows(page, DEFAULT.changed(target="formula", formula="x^2"))


def test_a_table_is_previewed_kept_private_saved_and_opened(visit):
    page = visit()
    page.click("Your data")
    page.upload("Upload a table", TABLE.encode(), "<u>mine.csv")
    for words in ("60 of 61 rows used", "“<i>height</i>” is missing (line 64)", "<u>mine.csv"):
        page.sees(words)
    page.choose("Positions", "With a period")
    page.has(basis="fourier", data="own")

    def has_table(page):
        eventually(
            lambda: np.testing.assert_allclose(page.marks("fit")["target"]["y"], np.arange(60) % 7 + 0.5)
        )

    has_table(page)
    stranger = visit(page.tab.url.partition("?")[2])
    stranger.sees("which a link cannot carry")
    shows(stranger, links.restore(page.query())[0].experiment)
    page.tab.reload()
    has_table(page)
    page.click("Share")
    stranger.click("Share")
    stranger.upload("Open experiment", page.download("Save experiment"))
    has_table(stranger)


def test_an_upload_is_tuned_and_gives_predictions(visit):
    page = visit("seed=4")
    page.click("Your data")
    page.upload("Upload a table", workbook([["Notes"]], [[1, 2]] * 3, SERIES), "book.xlsx")
    page.sees("Every row has the same")
    page.choose("Sheet", "Sheet2")
    page.has(data="own", p="inf", scores="on")
    tuned = page.query()
    eventually(lambda: np.testing.assert_(np.isfinite(page.marks("scores")["scores"]["image"]).any()))
    assert len(page.marks("error")["left out"]["y"]) == 400
    with page.tab.expect_download() as started:
        page.tab.get_by_label("Paste positions").fill("1991-02-03")
        page.tab.keyboard.press("Tab")
    date, value = started.value.path().read_text().split()[-1].split(",")
    assert date == "1991-02-03" and float(value) == pytest.approx(500 + 33 / 100, abs=0.1)
    page.click("Close")
    page.click("Interpolate")
    page.has(ridge=0)
    page.tab.mouse.click(*page.pixel("scores", -2, 5))
    page.has(ridge=0.01, s=5)
    page.click("Tune")
    page.has(ridge=tuned["ridge"], s=tuned["s"])
    page.click("Undo")
    page.has(ridge=0.01, s=5)
    page.click("Remove the table")
    shows(page, DEFAULT.changed(basis="legendre", seed=4))


@pytest.mark.thorough
def test_pasting_and_the_examples(visit):
    page = visit()
    page.click("Your data")
    page.tab.get_by_label("Paste a table").fill("lat\tlon\tv\n90\t0\t1\n0\t180\t2\n0\t-180\t2\n-5\t3\t4")
    page.tab.keyboard.press("Tab")
    page.has(basis="harmonics")
    page.click("Seattle temperatures, 2015")
    page.has(basis="fourier", data="seattle")
    page.click("Back to the target function")
    shows(page, DEFAULT)
    page = visit("data=seattle")
    page.click("Remove the table")
    shows(page, DEFAULT)


def test_a_teachers_link_locks_hides_and_embeds(visit):
    page = visit("seed=4")
    page.click("Share")
    page.tab.get_by_text("Lock or hide controls").click()
    page.choose("Samples n", "Locked")
    page.choose("Noise σ", "Hidden")
    link = page.tab.get_by_role("textbox", name="Link")
    eventually(lambda: np.testing.assert_("hide=noise&lock=n" in link.input_value()))
    student = visit(link.input_value().partition("?")[2].replace("mode=full", "mode=embed"))
    shows(student, DEFAULT.changed(seed=4))
    expect(student.slider("Samples n")).to_be_disabled()
    expect(student.slider("Noise σ").or_(student.tab.get_by_role("navigation"))).to_have_count(0)
    page.choose("Opens as", "Embedded")
    eventually(lambda: np.testing.assert_(link.input_value().startswith('<iframe src="http')))


def test_the_stored_link_comes_back_unchanged(visit):
    stored = (ROOT / "tests/stored/link.txt").read_text().strip()
    page = visit(stored + "&unknown=1")
    page.has(features=0)  # a setting that the link is too old to have, so the address has been rewritten
    page.has(**dict(parse_qsl(stored)))
    assert "unknown" not in page.query()


def test_downloads(visit):
    page = visit()
    shows(page, DEFAULT)
    for card, (kind, signature) in enumerate({"SVG": b"<svg", "PNG": b"PNG", "PDF": b"%PDF"}.items()):
        page.tab.get_by_label("Export this figure").nth(card).click()
        assert signature in page.download(kind)[:400]
    page.click("Share")
    assert b"seed=9" in page.download("Python script")
    assert json.loads(page.download("Save experiment"))["version"] == 2


def test_the_keyboard_reaches_everything_and_symbols_explain_themselves(visit):
    page = visit()
    shows(page, DEFAULT)
    focusable = page.tab.locator("button, input, select, summary, [tabindex='0']").filter(visible=True)
    for _ in range(focusable.count() + 25):
        page.tab.keyboard.press("Tab")
        page.tab.locator(":focus").last.evaluate_all(
            "(all) => all.forEach((el) => (el.dataset.reached = ''))"
        )
    expect(
        page.tab.locator("button, input, select, summary, .term")
        .filter(visible=True)
        .and_(page.tab.locator(":not([data-reached])"))
    ).to_have_count(0)
    page.tab.locator(".term", has_text="plateau").first.focus()
    page.sees("The curve levels off there")


@pytest.mark.parametrize(
    ("query", "drawer"),
    [("", "Share"), ("theme=dark&lesson=peak", "Your data"), ("view=draws&draws=2&mode=present", "Lessons")],
)
def test_axe_finds_nothing_serious(visit, query, drawer):
    page = visit(query)
    page.click(drawer)
    page.sees("×")
    page.settles()
    expect(page.tab.locator(".card").first).to_contain_text("The error is smallest at")
    found = Axe().run(page.tab).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []


def test_a_phone_needs_no_sideways_scrolling(visit):
    page = visit("lesson=peak", size=(390, 800))
    expect(page.tab.locator(".fit canvas").first).to_be_in_viewport(ratio=1)
    page.click("Leave the lesson")
    page.type("Parameters p", 40)
    shows(page, replace(DEFAULT, p=40, noise=0.01))
    assert page.tab.evaluate("document.documentElement.scrollWidth") == 390
