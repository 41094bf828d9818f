"""Pages that need no server, opened from disk."""

import io
import math
import subprocess

import pytest
from minnorm_app.publish import animation, site
from minnorm_app.publish.page import Publication
from minnorm_app.session import course, lessons
from minnorm_app.session.setup import Setup
from PIL import Image, ImageChops
from playwright.sync_api import expect

import minnorm_core as mn

from .driver import MINNORM, Page
from .expected import shows_frame

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def opened(browser):
    """Nothing may go wrong, and nothing be requested but the page itself."""
    pages, requests = [], []

    def open_file(path):
        pages.append(page := Page(browser, "about:blank"))
        page.tab.on("request", lambda request: requests.append(request.url))
        page.tab.goto(path.as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()
        assert page.problems == []
    assert all(".html" in url or url.startswith(("data:", "blob:")) for url in requests)


def test_the_command_writes_a_page_on_which_p_and_the_seed_are_live(opened, tmp_path):
    path, start = tmp_path / "page.html", mn.Experiment(n=23, p=11, seed=4)
    command = [MINNORM, "publish", "n=23&p=11&seed=4", "--seed", "1", "-o", path]
    stated = subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()[4]
    assert path.stat().st_size < 5e6 and float(stated) == pytest.approx(path.stat().st_size / 1e6, rel=0.2)
    page = opened(path)
    shows_frame(page, start)
    page.slider("Parameters p").press("ArrowRight")
    shows_frame(page, start.changed(p=12))
    page.type("Parameters p", 333)
    page.choose("Sampling seed", "1")
    shows_frame(page, start.changed(p=333, seed=1))
    page.click("Parameters p, infinite")
    shows_frame(page, start.changed(p=math.inf, seed=1))
    page.tab.mouse.click(*page.pixel("error", 5, 0.1))
    shows_frame(page, start.changed(p=5, seed=1))
    page.drag(page.pixel("fit", -0.1, 0.9), page.pixel("fit", 0.1, 0.5))
    page.click("Reset zoom")
    page.click("▶ Play")
    page.sees("Over-parameterised")

    (tmp_path / "course.html").write_text('<iframe src="page.html" width="1200" height="700"></iframe>')
    framed = opened(tmp_path / "course.html").tab.frame_locator("iframe")
    expect(framed.locator(".card:has(canvas)")).to_have_count(3)


def test_lessons_become_a_site_with_self_checks(opened, tmp_path, monkeypatch):
    step = "## {0}\n- set: n=6 p=2\n- then: p=6\n- show: {1}\n\n{0}\n"
    step += "### Predict\nWell?\n- [ ] {0}\n- [x] b\n### Answer\nSo."
    own = {
        "one": lessons.parse(f"# {HOSTILE}\n{step.format(HOSTILE, 'fit')}", "one.md"),
        "two #2": lessons.parse(
            "# Two\n## Training\n- set: view=training n=6 p=9\n- show: second\n\nText", "two.md"
        ),
    }
    for module in (site, course):
        monkeypatch.setattr(module, "library", lambda: lessons.Library(own, []))
    for name, publication in site.pages(Setup()).items():
        (tmp_path / name).write_bytes(publication.plan().result())
    (tmp_path / site.INDEX).write_bytes(site.index())

    page = opened(tmp_path / site.INDEX)
    page.tab.get_by_role("link", name=HOSTILE).click()
    page.sees("Under-parameterised")
    page.click(HOSTILE)
    page.click("Reveal")
    for words in ("Not quite", "At the threshold"):
        page.sees(words)
    page.tab.reload()
    page.sees("So.")
    page.click("Back")
    page.click("b")
    page.click("Reveal")
    page.sees("You were right")
    page.tab.get_by_role("link", name="Next lesson").click()
    page.slider("Steps t").press("ArrowRight")
    page.sees("The fit after 1,000 steps")
    page.tab.get_by_role("link", name="All lessons").click()
    expect(page.tab.get_by_role("listitem")).to_have_count(2)


def test_the_share_drawer_states_the_size_refuses_and_publishes(visit, opened, tmp_path):
    page = visit("n=6&p=3&lock=p")
    page.click("Share")
    page.sees("One file of about")
    page.tab.get_by_text("Add menus of values").click()
    page.type("More seeds", " ".join(map(str, range(30))))
    page.type("More values of s", "0 1 2 4 5 6")
    page.sees("a page may hold 200")
    page.type("More seeds", "x")
    page.sees("seed must be a whole number")
    page.type("More seeds", "")
    page.type("More values of s", "")
    page.sees("One file of about")
    (path := tmp_path / "page.html").write_bytes(page.download("Web page"))
    expect(opened(path).tab.locator(".fit canvas").first).to_be_visible()
    page.click("GIF")
    expect(page.tab.get_by_role("progressbar")).to_be_visible()
    page.click("Cancel")
    page.sees("Web page")


def test_a_tables_labels_stay_text(opened, tmp_path):
    table = mn.Dataset(mn.Interval(), [-1, -0.5, 0, 0.5, 1], [1, 2, 3, 1, 0], HOSTILE, (HOSTILE, "$$x$$"))
    setup = Setup().changed(data=table, n=3, p=2, lock=("p",))
    (path := tmp_path / "page.html").write_bytes(Publication.of(setup).plan().result())
    page = opened(path)
    page.sees("Under-parameterised")
    assert HOSTILE.encode() not in path.read_bytes() and page.tab.locator("img").count() == 0
    assert page.slider("Parameters p").count() == 0


@pytest.mark.thorough
def test_an_animation_has_a_frame_for_each_played_value():
    gif = Image.open(io.BytesIO(animation.plan(Setup().changed(n=2)).result()))
    first = gif.convert("RGB")
    gif.seek(gif.n_frames - 1)
    assert gif.n_frames == 8  # p from 1 to 4n
    assert ImageChops.difference(first, gif.convert("RGB")).getbbox()
