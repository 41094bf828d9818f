"""The library against 448-bit arithmetic."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import minnorm_core as mn
from minnorm_core import catalog

from ..reference import oracle

PROBLEMS = json.loads((Path(oracle.__file__).parent / "values.json").read_text())["problems"]
each_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["name"])


def fit_or_none(*arguments):
    try:
        return mn.fit(*arguments)
    except mn.PrecisionError:
        return None


def check(f, case, probes):
    if f is None:
        assert case["tolerance"] is None, f"withheld: {case | {'values': ...}}"
        return
    tolerance, expected = case["tolerance"] or 1e-2, np.array(case["values"])
    assert np.abs(f(probes) - expected).max() <= tolerance * np.abs(expected).max()
    if case["tolerance"] or not math.isnan(f.norm):
        assert f.norm == pytest.approx(case["norm"], rel=max(10 * tolerance, 1e-6))


def weight_of(case):
    return catalog.WEIGHTS[case["weight"]].make(case["s"])


@each_problem
def test_fit(problem):
    basis = catalog.BASES[problem["basis"]].make(problem["d"])
    for case in problem["fits"]:
        p = math.inf if case["p"] == "inf" else case["p"]
        f = fit_or_none(basis, weight_of(case), problem["X"], problem["y"], p, case["ridge"])
        check(f, case, problem["probes"])


@each_problem
def test_sweep(problem):
    basis = catalog.BASES[problem["basis"]].make(problem["d"])
    cases = [case for case in problem["fits"] if case["p"] != "inf"]
    p_max = max(case["p"] for case in cases)

    @cache
    def fits(weight, ridge):
        return list(mn.sweep(basis, weight, problem["X"], problem["y"], p_max, ridge))

    for case in cases:
        check(fits(weight_of(case), case["ridge"])[case["p"] - 1], case, problem["probes"])


@each_problem
def test_geometry(problem):
    domain = catalog.BASES[problem["basis"]].make(problem["d"]).domain
    assert domain.separation_radius(problem["X"]) == pytest.approx(problem["q"], rel=1e-12)
    if problem["h"] is not None:
        assert domain.mesh_norm(problem["X"]) == pytest.approx(problem["h"], rel=1e-12)


@given(
    basis=st.sampled_from(["fourier", "legendre"]),
    sampler=st.sampled_from(["uniform", "clustered", "jittered"]),
    target=st.sampled_from(["runge", "analytic", "kink"]),
    n=st.integers(10, 110),
    share=st.floats(0.6, 2.5),
    s=st.sampled_from([0, 1, 2.5, 6]),
    seed=st.integers(0, 999),
    noise=st.sampled_from([0, 0.1]),
)
def test_no_value_is_wrong_near_the_peak(share, **settings):
    experiment = mn.Experiment(p=round(share * settings["n"]), **settings)
    problem, p = experiment.problem, experiment.p
    X, y = problem.draw(experiment.seed)
    probes = problem.basis.domain.grid(2048).points[::4]
    geometry = oracle.Geometry(experiment.basis, X.tolist(), y.tolist(), probes.tolist())
    expected = np.array(geometry.fit("sobolev", experiment.s, p)[0], float)
    found = [
        fit_or_none(problem.basis, problem.weight, X, y, p),
        list(mn.sweep(problem.basis, problem.weight, X, y, p + 70))[p - 1],
    ]
    assume(any(found))
    for f in filter(None, found):
        assert np.abs(f(probes) - expected).max() <= 0.01 * np.abs(expected).max()
    error = mn.error_curve(problem.basis, problem.weight, X, y, problem.target, p).error[-1]
    seen = np.abs(expected - problem.target(probes)).max()
    assert np.isnan(error) or 0.98 * seen - 1e-8 <= error <= 2 * seen + 1e-8
