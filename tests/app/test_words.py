"""Every tab over the catalog: what it says is checked against what it draws."""

import itertools
import re

import numpy as np
import pytest
from minnorm_app.compute import fits, follower
from minnorm_app.figures import error, readout
from minnorm_app.figures.error import backdrop
from minnorm_app.figures.fit import figure as fit_figure
from minnorm_app.session.display import VIEWS
from minnorm_app.session.state import State
from minnorm_app.ui.header import open_tab

from minnorm_core import Experiment, catalog, gradient_descent, studies
from minnorm_core.drawing.text import number, plain

from ..marks import thorough
from .drawn import followed, main_figures, setup_of, study_figures

# Between them these take every entry of the catalog, and every case that has misled before.
CASES = [
    "noise=0.3",
    "data=seattle",
    "basis=legendre&s=1&sampler=chebyshev&target=jump&q=2",
    "basis=hermite&target=analytic&sampler=jittered&ridge=0.001&p=inf",
    "s=4&sampler=equispaced&target=polynomial",
    "s=0&target=formula&sampler=low-discrepancy&q=1&p=inf",
    "s=2.5&sampler=edited&points=-0.4,0,0.1,0.3&target=power&noise=0.1&p=2",
    "d=2&weight=mixed&target=product&sampler=sparse&s=1&q=2",
    "d=3&s=1&sampler=lattice&target=kink&q=2",
    "d=6&sampler=clustered&q=2",
    "basis=relu&noise=0.1&ridge=0.0001&p=30",
    "basis=waves-torus&d=2&q=2",
    "basis=tangent-sphere&target=kink&p=inf",
    "weight=formula&omega=exp(k/5)&noise=0.1",
    "data=digits&q=2",
    "basis=cosine&d=2&target=kink&s=1.5",
    "basis=harmonics&sampler=fibonacci&target=analytic&s=1",
    "basis=ntk&weight=ntk&sampler=antipodal&target=odd&q=2",
]
NUMBER = r"(?<![\w.(^{])−?(?:\d+(?:\.\d+)?×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|\d+(?:\.\d+)?)"


def test_the_cases_cover_the_catalog():
    experiments = [setup_of(case).experiment for case in CASES]
    tables = {
        "basis": catalog.BASES,
        "weight": catalog.WEIGHTS,
        "target": catalog.TARGETS,
        "sampler": catalog.SAMPLERS,
    }
    for name, table in tables.items():
        chosen = {getattr(each, name) for each in experiments}
        assert {each.partition("-")[0] for each in chosen} == {each.partition("-")[0] for each in table}


def values_of(figure):
    """Every number that is drawn, as the page would write it."""
    found = set(re.findall(NUMBER, " ".join(mark.label for mark in figure.legend)))
    for mark in (mark for chart in figure.charts for mark in chart.marks if mark.style.kind != "readings"):
        columns = [np.ravel(column) for column in mark.rows or (mark.data["x"], mark.data["y"])]
        if mark.style.kind == "image":
            columns.append(10.0 ** columns[-1])
        for value in np.unique(np.concatenate(columns)):
            found |= {number(value), f"{value:g}"}
    return found


def check_verdict(sentence, errors, n, end):
    best, at, side, last = re.search(
        r"has error (\S+), at \$p\$ = (\d+)\..* ends (.+?), at ([^ :]+)", sentence
    ).groups()
    small = max(np.nanmin(errors[: n - 1]), 1e-8)
    assert best == number(errors[int(at) - 1]) and max(errors[int(at) - 1], 1e-8) <= 1.000001 * small
    assert last == number(end) and int(at) < n
    assert side == (
        "lower" if 1.02 * max(end, 1e-8) < small else "higher" if end > 1.02 * small else "no lower"
    )
    assert ("parameters help" in sentence) == (side == "lower")
    peak = np.nanmax(errors[int(at) - 1 :])
    assert ("A second descent" in sentence) == (peak > 1.5 * max(small, end))


def check_plain_words(figure):
    words = " ".join([figure.title, figure.note, figure.summary, *(mark.label for mark in figure.legend)])
    assert not re.search(r"\b(nan|inf|None)\b|−0\b(?!\.)", plain(words))
    assert all(np.isfinite(mark.data.get("image", mark.data["y"])).any() for mark in figure.legend)
    for chart in figure.charts:
        assert len({mark.name for mark in chart.marks}) == len(chart.marks)


@pytest.mark.parametrize("case", [*CASES, "n=35", "n=35&noise=0.3", "n=35&data=seattle"])
def test_the_verdict_of_the_main_view(case):
    setup = setup_of(f"n=14&{case}")
    curve, fit = main_figures(setup)
    follower, (chart,) = followed(setup.experiment), curve.charts
    errors, plateau = chart["readings"].data["test error"], chart["plateau"].data["y"][0]
    sentence = error.verdict(follower.curves).sentence()
    check_verdict(
        sentence, errors, len(follower.snapshot.scene.y), errors[-1] if np.isnan(plateau) else plateau
    )
    assert f"{number(chart['best'].data['y'][0])}, at $p$ = {chart['best'].data['x'][0]:.0f}." in sentence
    assert ("Double descent" in curve.title) == ("A second descent" in sentence)
    assert f"<dd>{number(follower.snapshot.fit.error)}</dd>" in readout.full(
        follower.snapshot, follower.curves
    )
    check_plain_words(curve)
    check_plain_words(fit)


@pytest.mark.parametrize(
    ("case", "best", "end"), [("noise=0.3", "0.22", "8.64"), ("data=seattle", "8.23", "24.5")]
)
def test_a_second_descent_that_ends_higher_does_not_help(case, best, end):
    sentence = error.verdict(followed(setup_of(case).experiment).curves).sentence()
    assert f"error {best}" in sentence and f"ends higher, at {end}: spare parameters do not help" in sentence


OWN_MODELS = {"gaussian": CASES[:2], "overfitting": CASES[:2], "width": CASES[:4]}


PAIRS = [
    thorough(case, view) if (i + j) % 3 else (case, view)
    for i, view in enumerate(list(VIEWS)[1:])
    for j, case in enumerate(OWN_MODELS.get(view, CASES))
]


@pytest.mark.parametrize(("case", "view"), PAIRS)
def test_each_finding_is_read_from_its_figure(case, view):
    if view == "dimension" and case not in CASES[4:8:3] + CASES[-1:]:  # it has its own spaces and target
        case += "&s=0.5"
    setup = setup_of(f"n=14&draws=3&view={view}&{case}")
    for figure in study_figures(setup):
        if isinstance(figure, str):
            assert "could not be computed" not in figure and not (view == "rates" and "finite p" in figure)
            continue
        check_plain_words(figure)
        CHECKS[view](figure, setup.experiment)


def quotes_only_what_is_drawn(figure, experiment, skip=""):
    note = re.sub(
        rf"At \$p\$ = \d+ the|\$[^$]*\$|(Theorem|Proposition) [\dD.]+|float64|13 digits{skip and '|' + skip}",
        "",
        figure.note,
    )
    assert set(re.findall(NUMBER, note)) <= values_of(figure), figure.note


def check_draws(figure, experiment):
    if "One draw" in figure.title:
        for s, said in re.findall(r"= (\d) the error is (\S+?)[,.](?: |$)", figure.note):
            assert said == number(followed(experiment.changed(s=int(s))).snapshot.fit.error)
        return
    assert ("draws" in figure.title) == experiment.uses("seed") != ("only one draw" in figure.note)
    median = figure.charts[-1]["readings"].data["test error"]
    check_verdict(figure.note, median, len(experiment.problem.points(experiment.seed)), median[-1])
    quotes_only_what_is_drawn(figure, experiment, r"in \d+ draws?")


def check_peak(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment)
    chart = figure.charts[0]
    if least := re.search(r"least at \$p\$ = (\d+)", figure.note):
        assert chart["singular"].data["x"][chart["singular"].data["y"].argmin()] == int(least[1])
    if "Bias" in figure.title:
        assert chart["variance"].is_drawn == bool(experiment.noise) != ("no variance" in figure.note)


def check_convergence(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment, r"only for s > [\d.]*\d|\d-dimensional|in \d dim")
    names = {"The step": "step", "The distance": "distance", "The largest $K_p(x,x)$": "diagonal"}
    for subject, verb, start, end in re.findall(
        r"(The [^.]+?) (falls|rises) from \S+ at \$p\$ = (\d+) to \S+ at (\d+)", figure.note
    ):
        curve = dict(zip(*figure.charts[0][names[subject]].data.values(), strict=True))
        assert (curve[int(end)] < curve[int(start)]) == (verb == "falls")
    if "kernel" in figure.title and "truncation" not in figure.title:
        assert (
            not experiment.problem.weight.has_kernel(experiment.problem.basis)
            and ("converges only" if experiment.uses("s") else "none is known") in figure.note
        )


def check_rates(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment, r"theory gives.*|smoothness below [\d.]*\d|With  = \d")
    (chart,) = figure.charts
    x, y = chart["plateau"].data.values()
    if trend := re.search(r"plateau (falls|rises)", figure.note):
        known = np.flatnonzero(y > 1e-12)
        later = known[len(known) // 3 :]
        slope = np.polyfit(np.log(x[later]), np.log(y[later]), 1)[0] * (1 if "mesh" in chart.x.label else -1)
        assert (slope > 0) == (trend[1] == "falls")
    if "mesh" in chart.x.label:
        theorem = [mark for mark in figure.legend if mark.name == "theorem"]
        assert bool(theorem) != ("does not apply" in figure.note)
        assert all(mark.label.partition(": ")[2] in figure.note for mark in theorem)
    if experiment.data:
        assert chart["readings"].data["samples n"].max() <= len(experiment.data.y) / 2


def check_dimension(figure, experiment):
    drawn = {int(mark.name[-1]) for mark in figure.charts[0].marks if mark.style.kind == "dots"}
    without = re.search(r"no kernel for \$d\$ = ([^.]+)", figure.note)
    assert set(map(int, re.findall(r"\d", without[1]) if without else ())) == {1, 2, 3, 4} - drawn
    assert ("beyond float64" in figure.note) == any(
        np.isnan(mark.data["y"]).any() for mark in figure.charts[0].marks
    )


def check_landscape(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment)
    p, rows, logs = figure.charts[0]["errors"].rows
    assert f"= {rows[np.nanargmin(logs)]:g} and $p$ = {p[np.nanargmin(logs)]}," in figure.note
    assert figure.charts[0]["errors"].limits[1] >= np.nanmax(logs)


def check_samples(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment)
    for subject, name in (("no ridge", "no ridge"), ("the best ridge", "best ridge")):
        errors = figure.charts[0][name].data["y"]
        errors = errors[np.isfinite(errors)]
        floor = 1e-8 * errors.max(initial=0)
        rises = any(later >= 1.1 * max(one, floor) for one, later in itertools.combinations(errors, 2))
        assert (f"With {subject}, more data hurt" in figure.note) == rises


def check_training(figure, experiment):
    if "after" in figure.title:
        problem = experiment.problem
        f = gradient_descent(problem.basis, problem.weight, *problem.draw(9), experiment.p, experiment.steps)
        assert f"test error is {number(problem.error(f, 9))}," in figure.note
        return
    quotes_only_what_is_drawn(figure, experiment)
    errors = figure.charts[0]["test"].data["y"]
    errors = errors[np.isfinite(errors)]
    assert ("early wins" in figure.note) == (errors[-1] > 1.02 * errors.min())


def check_gaussian(figure, experiment):
    quotes_only_what_is_drawn(figure, experiment)
    risk = figure.charts[0]["risk"].data["y"]
    assert ("no lower" in figure.note) == (np.nanmin(risk[14:]) >= np.nanmin(risk[:14]))


def check_each(figure, experiment):
    curves = figure.charts[0]["draws"].data["y"].reshape(3 if experiment.uses("seed") else 1, -1)[:, :-1]
    at_p = curves[:, int(min(experiment.p, curves.shape[1])) - 1]
    if len(at_p) > 1 and not np.isnan(at_p).any():
        assert f"from {number(at_p.min())} to {number(at_p.max())}" in figure.note
        assert figure.note.endswith(f"{number(np.median(at_p))}.")


CHECKS = {
    "each": check_each,
    "samples": check_samples,
    "training": check_training,
    "width": lambda figure, e: quotes_only_what_is_drawn(figure, e, r"[\d,]+ neurons|slope \S+"),
    "gaussian": check_gaussian,
    "overfitting": quotes_only_what_is_drawn,
    "draws": check_draws,
    "peak": check_peak,
    "convergence": check_convergence,
    "rates": check_rates,
    "dimension": check_dimension,
    "optimal": quotes_only_what_is_drawn,
    "landscape": check_landscape,
}


@pytest.mark.parametrize(
    ("view", "measured", "bound"),
    [
        ("rates", "plateau", "theorem"),
        ("optimal", "corrected", "bound"),
        ("convergence", "distance", "bound"),
    ],
)
def test_a_tab_opens_on_its_theorem_and_gives_the_settings_back(view, measured, bound):
    state = State()
    open_tab(state, view)
    figure = next(study_figures(state.setup))
    below, above = (figure.charts[0][name].data["y"] for name in (measured, bound))
    assert "not apply" not in figure.note and (below <= above).sum() == np.isfinite(above).sum() > 8
    known = above[np.isfinite(above)]
    assert known[-1] < known[0] / 10 and known.max() < figure.charts[0].y.limits[1]
    open_tab(state, "explore")
    assert state.experiment == Experiment()


@pytest.mark.parametrize(
    "settings", ["s=3", "s=3&noise=0.3", "s=1&noise=0.1", "s=0&noise=0.1", "basis=legendre&noise=0.1"]
)
def test_the_largest_ridge_removes_the_peak_on_nine_seeds_in_ten(settings):
    problem = setup_of(f"q=2&{settings}").experiment.problem
    curves = [list(studies.ridge_curves(problem, seed, 80).values())[-1] for seed in range(30)]
    assert sum(curve[25:50].max() < 1.5 * max(curve[16], curve[-1]) for curve in curves) >= 27


def test_a_huge_fit_is_not_drawn_where_only_rounding_is_left_and_the_page_says_so():
    experiment = Experiment().changed(basis="legendre", n=120, p=120)
    scene, own, table = (call.run().value for call in follower.curves_plan(experiment, extended=True).calls)
    curves = follower.Curves.of(scene, own, table)
    fit = fits.fit.of(experiment, None, curves.exact_fit(120)).run().value
    x, values, _ = fit.picture
    assert np.isnan(values[np.isin(x, scene.layout.X[:, 0])]).all()
    assert np.nanmax(np.abs(values)) == pytest.approx(fit.error, rel=0.01)
    assert "not drawn" in fit_figure(follower.Snapshot(scene, fit), None).note
    assert f"highest at $p$ = {curves.current.argmax() + 1}," in backdrop(curves).note
