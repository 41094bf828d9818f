"""Every claim of every lesson, against the solver, and the lesson format."""

import math
from functools import cache, lru_cache, partial

import numpy as np
import pytest
from minnorm_app.session import lessons, links
from minnorm_app.studies import gaussian
from simpleeval import simple_eval

import minnorm_core as mn

from ..marks import thorough

LESSONS, FAULTS = lessons.library()
SEEDS = range(100)
STEPS = {f"{name}-{i}": step for name, lesson in LESSONS.items() for i, step in enumerate(lesson.steps, 1)}


@lru_cache(maxsize=16)
def fit(e):
    return e.problem.fit(e.p, e.seed, extended=True)


@lru_cache(maxsize=16)
def curve(e):
    return e.problem.curves([e.problem.weight], 400, e.seed, extended=True)[0]


@cache
def error(e):
    return e.problem.error(fit(e), e.seed)


def draws(e):
    return np.array([error(e.changed(seed=seed)) for seed in range(e.seed, e.seed + 100)])


def trained(e):
    problem = e.problem
    return problem.error(
        mn.gradient_descent(problem.basis, problem.weight, *problem.draw(e.seed), e.p, e.steps), e.seed
    )


@cache
def overfitted(noise, seed):
    return mn.studies.overfitting(noise, [seed], [128]).each[0, :, -1]


MEASURES = {
    "trained": trained,
    "gap": lambda e, width: mn.studies.networks(e.problem, e.seed, [width], e.seed).widths[0].gap,
    "risk": lambda e: mn.studies.gaussian_risk(gaussian.coefficients(e), e.n, e.p, e.noise),
    "simulated": lambda e: gaussian.one_draw.of(e, e.seed).run().value.each[0, e.p - 1],
    "overfit": lambda e, kind: overfitted(e.noise, e.seed)[kind],
    "error": error,
    "norm": lambda e: fit(e).norm,
    "largest": lambda e: np.abs(fit(e).coefficients).max(),
    "interpolates": lambda e: fit(e).interpolates,
    "plateau": lambda e: curve(e).plateau,
    "best": lambda e: curve(e).error[: e.n - 1].min(),
    "best_p": lambda e: curve(e).error[: e.n - 1].argmin() + 1,
    "highest": lambda e: curve(e).error.argmax() + 1,
    "kernel": lambda e: e.problem.weight.has_kernel(e.problem.basis),
    "hole": lambda e: e.problem.basis.domain.mesh_norm(e.problem.points(e.seed)),
    "pair": lambda e: e.problem.basis.domain.separation_radius(e.problem.points(e.seed)),
    "singular": lambda e: np.linalg.svdvals(e.problem.basis.values(e.problem.points(e.seed), e.p))[-1],
    "mean": lambda e: draws(e).mean(),
    "median": lambda e: np.median(draws(e)),
}


def test_the_shipped_lessons_load():
    assert not FAULTS and len(LESSONS) >= 8


def one_seed_if_fixed(e):
    return e if e.uses("seed") else e.changed(seed=0)


def holds(claim, experiment):
    """A claim is about the revealed state, changed by its keyword arguments."""

    def measured(measure, **given):
        own = {name: given.pop(name) for name in ("width", "kind") if name in given}
        return measure(one_seed_if_fixed(experiment.changed(**given)), **own)

    functions = {name: partial(measured, measure) for name, measure in MEASURES.items()}
    return bool(simple_eval(claim, functions=functions | {"abs": abs}, names={"inf": math.inf}))


SLOW = (
    "overfitting-1",
    "overfitting-2",
    "dimension-3",
    "dimension-1",
    "digits-1",
    "norm-3",
    "features-2",
    "training-2",
    "sphere-1",
    "sphere-2",
    "sphere-3",
)


@pytest.mark.parametrize(
    ("name", "seeds"),
    [
        *((name, SEEDS[:20] if name in SLOW else SEEDS) for name in STEPS),
        *(thorough(name, SEEDS) for name in SLOW),
    ],
    ids=str,
)
def test_each_claim_holds_as_often_as_it_says(name, seeds):
    """On the lesson's seed and on nine in ten, unless the lesson says “this draw” or how often."""
    step = STEPS[name]
    revealed = step.setup(revealed=True).setup.experiment
    prose = step.text + step.answer
    assert step.checks and step.choices and step.watch in (*step.show, "readout")
    for check in step.checks:
        scope, _, claim = check.rpartition(": ")
        assert holds(claim, revealed), claim
        if scope == "this draw":
            assert "this draw" in prose.lower()
            continue
        count = sum(holds(claim, revealed.changed(seed=seed)) for seed in seeds)
        if scope:
            assert scope == f"{count} of 100" and f"{count} draws" in " ".join(prose.split()), claim
        else:
            assert count >= 0.9 * len(seeds), claim


def test_the_exercise_on_what_predicts_the_peak():
    peaks, holes, discrepancies = [], [], []
    for seed in range(200):
        e = mn.Experiment(p=35, seed=seed)
        x = np.sort(e.problem.points(seed)[:, 0])
        peaks.append(np.log(error(e)))
        holes.append(MEASURES["hole"](e))
        discrepancies.append(np.ptp(x - np.arange(35) / 35))
    by_hole, by_discrepancy = np.corrcoef([peaks, holes, discrepancies])[0, 1:]
    assert by_discrepancy > 0.6 and by_hole < 0.4


def test_the_exercises_on_other_models():
    relu = mn.Experiment().changed(basis="relu-sphere", target="kink", q=2)
    spread = [np.std([error(relu.changed(p=p, features=k)) for k in range(8)]) for p in (50, 2000)]
    assert spread[1] < spread[0] / 3

    def best_stop(noise, seed):
        found = mn.studies.training(mn.Experiment(n=20, s=1, q=2, noise=noise).problem, seed, 201)
        return found.steps[np.nanargmin(found.test_error)]

    assert sum(best_stop(0.5, seed) < best_stop(0.1, seed) for seed in range(20)) >= 18
    assert mn.studies.gaussian_risk(np.full(80, 80**-0.5), 20, 80, 0) == pytest.approx(3 / 4)
    quiet, loud = (mn.studies.overfitting(noise, [0], [32]).each[0, 2, 0] for noise in (0.5, 1))
    assert loud / quiet == pytest.approx(4, rel=0.05)
    digits = links.restore({"data": "digits", "q": "2"}).setup.experiment
    few, many, wide = (error(digits.changed(n=n, p=p)) for n, p in ((50, 200), (200, 200), (200, 2000)))
    assert wide < few < many


def test_a_binomial_has_no_bar():
    assert 'linethickness="0"' in lessons.parse("# T\n## A\n$\\binom{n}{k}$", "mine.md").steps[0].text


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
        ("# T\n## A\nText\n$\\alpah + 1$", r"line 4: .* unknown command “\\alpah”"),
        ("# T\n## A\n- sett: n=3", "line 3: expected set, then"),
        ("# T\n## A\n- set n=3", "line 3: write “- set: n=3”"),
        ("# T\n## A\nset: n=3 p=4", "line 3: write “- set: n=3 p=4”"),
        ("# T\n## A\nText\n- thne: p=4", "line 4: write “- then: p=4”"),
        ("# T\n## A\nText\n- show: fit", "line 4: write “- show: fit”"),
        ("# T\n## A\n- [x] Yes", "line 3: choices belong under"),
        ("# T\n## A\n### Predict\nQ\n- [ ] a\n- [ ] b\n### Answer\nA", "line 2: .* one marked"),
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
