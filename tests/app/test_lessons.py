"""Every claim of every lesson, against the solver, and the lesson format."""

import math
from functools import cache

import numpy as np
import pytest
from minnorm_app import lessons
from simpleeval import simple_eval

import minnorm_core as mn

LESSONS, FAULTS = lessons.library()
STEPS = {f"{name}-{i}": step for name, lesson in LESSONS.items() for i, step in enumerate(lesson.steps, 1)}


def fit(e):
    return e.problem.fit(e.p, e.seed)


def curve(e):
    return e.problem.curves([e.problem.weight], 400, e.seed)[0]


@cache
def draws(e):
    return mn.studies.many_draws(
        e.problem, [e.problem.weight], e.p, range(e.seed, e.seed + 100), extended=True
    )


MEASURES = {
    "error": lambda e: e.problem.error(fit(e), e.seed),
    "norm": lambda e: fit(e).norm,
    "largest": lambda e: np.abs(fit(e).coefficients).max(),
    "interpolates": lambda e: fit(e).interpolates,
    "plateau": lambda e: curve(e).plateau,
    "lowest": lambda e, until: curve(e).error[:until].argmin() + 1,
    "highest": lambda e: curve(e).error.argmax() + 1,
    "hole": lambda e: e.problem.basis.domain.mesh_norm(e.problem.points(e.seed)),
    "pair": lambda e: e.problem.basis.domain.separation_radius(e.problem.points(e.seed)),
    "singular": lambda e: np.linalg.svdvals(e.problem.basis.values(e.problem.points(e.seed), e.p))[-1],
    "mean": lambda e: draws(e).mean[0, -1],
    "median": lambda e: draws(e).median[0, -1],
}


def test_the_shipped_lessons_load():
    assert not FAULTS and len(LESSONS) >= 8


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_each_claim_holds(step):
    """A check is about the revealed state, changed by its keyword arguments."""
    revealed = step.setup(revealed=True)[0].experiment
    functions = {
        name: lambda *rest, measure=measure, **changes: measure(revealed.changed(**changes), *rest)
        for name, measure in MEASURES.items()
    }
    assert step.checks and step.predict and step.watch in (*step.show, "readout")
    for check in step.checks:
        assert simple_eval(check, functions=functions | {"abs": abs}, names={"inf": math.inf}), check


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# T\n\n## A\n- set: n=9000", "line 4: n must be a whole number"),
        ("# T\n## A\n- set: m=3", "line 3: “m=3” is not a setting"),
        ("# T\n## A\n- watch: moon", "line 3: expected set, then"),
        ("# T\n## A\n- show: fit moon", "line 3: Each name in show must be one of"),
        ("# T\n## A\nText\n### Guess", "line 4: a section is"),
        ("# T\n\n## A\n### Predict\nWhat?", "line 3: this step needs both"),
        ("# T\nWords", "line 2: text must come inside a step"),
        ("# T\n## A\n\n$x^$", "line 4: its mathematics cannot be read"),
        ("", "line 1: a lesson needs"),
    ],
)
def test_a_fault_names_its_file_and_line(source, message):
    with pytest.raises(mn.InputError, match=f"mine.md, {message}"):
        lessons.parse(source, "mine.md")


def test_a_lesson_cannot_carry_a_script_or_reach_another_host():
    source = (
        r"# T" "\n## A\n" r"<script>x</script> [a](javascript:x) ![b](http://a.test/b) $\text{<img src=x>}$"
    )
    html = lessons.parse(source, "mine.md").steps[0].text
    assert "&lt;script&gt;" in html and not any(part in html for part in ("<script", "<img", 'href="java'))
