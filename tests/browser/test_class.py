"""A teacher and students, each in a browser of their own."""

import io

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from minnorm_core import Experiment

from .driver import Server, eventually, free_port
from .expected import shows, shows_frame

START = Experiment(n=12, p=7)
PHONE = {"size": (390, 844), "has_touch": True}


def start_class(teacher):
    teacher.click("Class")
    teacher.click("Start a class")
    return teacher.tab.locator(".code").inner_text()


def test_students_follow_explore_rejoin_and_get_their_own_draws(visit, server):
    teacher = visit("n=12&p=7&mode=present")
    code = start_class(teacher)
    teacher.sees("minnorm serve --address 0.0.0.0")
    (scanned,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(teacher.tab.locator(".qr").screenshot())))
    assert scanned.text == f"{server.url}?class={code}"
    teacher.click("Share")
    secret = teacher.tab.evaluate("localStorage.minnormSecret")
    assert "class" not in teacher.tab.get_by_label("Link", exact=True).input_value()
    assert len(secret) == 32 and secret not in teacher.tab.url + teacher.tab.content()
    teacher.click("Close")

    first = visit(f"class={code}", saves_data=False, **PHONE)
    shows(first, START)
    teacher.sees("1 of 1 following")
    first.has_frames(8)
    teacher.slider("Parameters p").press("ArrowRight")
    shows_frame(first, START.changed(p=8))
    first.click("Dark theme")
    teacher.type("Samples n", 14)
    shows(first, START.changed(p=8, n=14))
    assert first.query() == {"class": code, "theme": "dark"}

    second = visit()  # a latecomer, who types the code
    second.click("Class")
    second.type("Class code", code.lower())
    second.sees("You are following")
    second.type("Parameters p", 3)
    teacher.sees("1 of 2 following")
    teacher.type("Samples n", 15)
    shows(first, START.changed(p=8, n=15))
    second.tab.reload()
    shows(second, START.changed(p=3, n=14))
    second.click("Rejoin")
    shows(second, START.changed(p=8, n=15))
    second.tab.go_back()
    second.sees("You are exploring alone")
    teacher.click("Call everyone back")
    teacher.sees("2 of 2 following")

    teacher.click("Everyone’s draw")
    drawn = START.changed(p=8, n=15)
    shows(first, drawn)
    shows(second, drawn.changed(seed=10))
    curves = [drawn.problem.curves([drawn.problem.weight], 400, seed)[0].error for seed in (9, 10)]

    def gathered():
        marks = teacher.marks("first")
        assert marks["draws"]["y"].size == 802
        np.testing.assert_allclose(marks["draws"]["y"].reshape(2, 401)[:, :400], curves, rtol=1e-3)
        np.testing.assert_allclose(marks["median"]["y"], np.median(curves, axis=0), rtol=1e-3)

    eventually(gathered)
    teacher.click("Class")
    teacher.tab.get_by_text("End the class").click()
    teacher.click("End it now")
    first.sees("The class has ended")
    second.tab.goto(f"{server.url}?class={code}")
    second.sees("There is no class with this code")


def after_voting(visit, url):
    """A teacher, a student who ends on the right answer, and one who does not."""
    teacher = visit("lesson=u-curve", url)
    code = start_class(teacher)
    teacher.click("Close")
    students = [visit(f"class={code}", url, **PHONE) for _ in range(2)]
    teacher.sees("2 of 2 following")
    for student in students:
        student.click("It stays as it is")
        expect(student.tab.get_by_role("button", name="Reveal")).to_have_count(0)
    students[0].click("It falls")
    expect(students[0].tab.get_by_role("button", name="It falls")).to_have_attribute("aria-pressed", "true")
    teacher.sees("2 votes")
    expect(teacher.tab.locator(".bars")).to_have_count(0)
    return teacher, *students


def reveal_the_votes(teacher, right, wrong):
    teacher.click("Show votes")
    for page in (teacher, wrong):
        expect(page.tab.locator(".bars button > b")).to_have_text(["1", "1", "0"])
    teacher.click("Reveal")
    right.sees("You were right")
    wrong.sees("Not quite")
    teacher.click("Class")
    assert b"It falls,yes,1" in teacher.download("Votes as CSV")


def test_votes_are_hidden_then_shown_and_marked(visit, server):
    reveal_the_votes(*after_voting(visit, server.url))


@pytest.mark.thorough
def test_votes_survive_a_reload_and_a_restart_with_two_workers(visit):
    port = free_port()
    with Server.minnorm(port=port, env={"MINNORM_WORKERS": "2"}) as server:
        teacher, *students = after_voting(visit, server.url)
    with Server.minnorm(port=port):
        teacher.sees("2 of 2 following")
        expect(teacher.tab.locator("#offline")).to_be_hidden()
        teacher.sees("2 of 2 following")
        reveal_the_votes(teacher, *students)
        for page in (teacher, *students):
            page.close_after_a_lost_connection()


@pytest.mark.thorough
def test_an_uploaded_table_reaches_the_class(visit):
    teacher = visit()
    student = visit(f"class={start_class(teacher)}")
    teacher.click("Your data")
    teacher.upload(
        "Upload a table", b"x,y\n" + b"".join(b"%d,%d\n" % (x, x * x) for x in range(20)), "own.csv"
    )
    student.sees("own.csv")
    eventually(
        lambda: np.testing.assert_allclose(student.marks("fit")["target"]["y"], np.arange(20) ** 2, atol=1e-4)
    )
