"""The peak in extended precision, against the oracle on the same float64 data."""

import math

import numpy as np
import pytest
from flint import arb, arb_mat, ctx

import minnorm_core as mn
from minnorm_core.fitting.extended import Peak
from minnorm_core.fitting.samples import Samples

from ..marks import thorough
from ..reference import oracle

WEIGHTS = [mn.Sobolev(s) for s in (0, 2, 4)]


def hermite_features(point, p):
    (x,) = point
    values = [arb(0), (-(x**2) / 2).exp() / arb.pi().root(4)]
    for k in range(1, p):
        values.append((((2 / arb(k)).sqrt() * x * values[-1]) - (arb(k - 1) / k).sqrt() * values[-2]).mid())
    return values[1:]


def legendre_features(point, p):
    values = [arb(0), arb(1)]
    for k in range(1, p):
        values.append((((2 * k - 1) * point[0] * values[-1] - (k - 1) * values[-2]) / k).mid())
    return [value * arb(k + 0.5).sqrt() for k, value in enumerate(values[1:])]


def cosine_features(point, p):
    return [arb(2 if k else 1).sqrt() * (k * (point[0] + 0.5)).cos_pi() for k in range(p)]


FEATURES = {
    "fourier": oracle.fourier_features,
    "legendre": legendre_features,
    "hermite": hermite_features,
    "cosine": cosine_features,
}


def dense_solution(basis, X, y, omega):
    with ctx.workprec(640 + 3 * len(X)):
        A = arb_mat([FEATURES[basis]([arb(x)], len(omega)) for x in X[:, 0]]).mid()
        data = arb_mat([[value] for value in y])
        if len(omega) <= len(X):
            c = (A.transpose() * A).solve(A.transpose() * data, algorithm="approx")
        else:
            spread = arb_mat(
                [[a / w for a in row] for row, w in zip(A.transpose().tolist(), omega, strict=True)]
            )
            c = spread * (A * spread).mid().solve(data, algorithm="approx")
    return np.array(c.entries(), float)


@pytest.mark.parametrize(
    ("basis", "n", "seed", "target"),
    [("fourier", 205, 0, "runge"), ("fourier", 204, 6, "kink"), ("legendre", 70, 1, "runge")],
)
def test_nothing_is_withheld_and_nothing_is_wrong(basis, n, seed, target):
    problem = mn.Experiment(basis=basis, n=n, target=target).problem
    X, y = problem.draw(seed)
    plain, filled = (
        mn.error_curves(problem.basis, WEIGHTS, X, y, problem.target, 600, extended=e) for e in (False, True)
    )
    assert not np.isnan([curve.error for curve in filled]).any()
    probes = problem.basis.domain.grid(6144).points
    geometry = oracle.Geometry(basis, X.tolist(), y.tolist(), probes[::16].tolist())
    for weight, before, after, share in zip(WEIGHTS, plain, filled, (0.1, 0.5, 1), strict=True):
        p = int(np.quantile(before.p[np.isnan(before.error)], share))
        expected, norm = geometry.fit("sobolev", weight.s, p)
        f, expected = after.exact[p].f, np.array(expected, float)
        np.testing.assert_allclose(f(probes[::16]), expected, atol=1e-9 * np.abs(expected).max())
        assert f.norm == pytest.approx(float(norm), rel=1e-9)
        assert after.error[p - 1] == pytest.approx(np.abs(f(probes) - problem.target(probes)).max(), rel=0.01)


def test_a_peak_made_by_rounding_the_data_is_recognised():
    def share_of_rounding(target):
        problem = mn.Experiment(n=205, target=target).problem
        curve = mn.error_curve(
            problem.basis, problem.weight, *problem.draw(0), problem.target, 205, 2, extended=True
        )
        return curve.exact[205].from_rounding / curve.error[204]

    # A polynomial is reproduced exactly but for rounding; a jump is not.
    assert share_of_rounding("polynomial") > 0.02 > 1e-6 > share_of_rounding("jump")


def test_fit_reaches_for_extended_precision_only_when_asked():
    problem = mn.Experiment(n=205).problem
    arguments = problem.basis, problem.weight, *problem.draw(0), 205
    with pytest.raises(mn.PrecisionError):
        mn.fit(*arguments)
    assert mn.fit(*arguments, extended=True).interpolates


@pytest.mark.parametrize(
    ("settings", "p_max"),
    [
        ({"n": 90, "sampler": "clustered"}, 400),
        ({"basis": "legendre", "n": 90, "target": "analytic"}, 300),
        ({"basis": "cosine", "n": 81, "sampler": "clustered", "noise": 0.1}, 300),
        ({"basis": "hermite", "n": 70}, 300),
        thorough({"n": 500}, 2000),
        thorough({"basis": "legendre", "n": 500}, 2000),
        thorough({"basis": "hermite", "n": 200}, 1000),
    ],
)
def test_wide_bands_agree_with_the_normal_equations_in_thousands_of_bits(settings, p_max):
    problem = mn.Experiment().changed(**settings).problem
    X, y = problem.draw(3)
    weights = [mn.Sobolev(0), mn.Sobolev(6)]
    found = problem.errors(weights, p_max, 3, extended=True)
    assert np.isfinite(found.table).all()
    for weight, exact in zip(weights, found.exact, strict=True):
        inner = sorted(exact)[len(exact) * 2 // 3]
        for p in {inner} if problem.n > 100 else {min(exact), inner, max(exact)}:  # each takes a minute
            f = exact[p].f
            expected = dense_solution(settings.get("basis", "fourier"), X, y, weight.values(problem.basis, p))
            assert np.abs(f.coefficients - expected).max() <= 1e-9 * np.abs(expected).max()
            assert math.hypot(*f.coefficients - expected) <= f.uncertainty


@pytest.mark.parametrize("basis", ["fourier", "legendre", "cosine", "hermite"])
@pytest.mark.parametrize("n", [2, 3, 4, 7, 8])
def test_the_recurrences_agree_with_float64_where_that_is_enough(basis, n):
    problem = mn.Experiment().changed(basis=basis, n=n, sampler="jittered", s=1).problem
    p = np.arange(1, 20)
    fits = Peak.of(problem.basis, Samples.of(problem.basis, *problem.draw(1)), p).fits(problem.weight, p)
    for k in p:
        expected = problem.fit(int(k), 1)
        np.testing.assert_allclose(fits[k].f.coefficients, expected.coefficients, rtol=1e-7, atol=1e-9)
        assert fits[k].f.norm == pytest.approx(expected.norm, rel=1e-7)


def test_every_study_has_the_values_of_the_curve():
    problem = mn.Experiment().changed(basis="legendre", n=60, q=2, s=2).problem
    (curve,) = problem.curves([problem.weight], 200, 1, extended=True)
    assert len(curve.exact) > 10
    optimal = mn.studies.near_optimal(problem, 1, 200)
    above = optimal.p >= 60
    np.testing.assert_allclose(optimal.minimum_norm[above], curve.error[optimal.p[above] - 1], rtol=0.01)
    assert (optimal.best <= optimal.corrected * 1.01)[above].all()
    assert (optimal.corrected <= optimal.bound * 1.01)[above].all()
    limit = mn.studies.convergence(problem, 1, 200)
    assert np.isfinite([limit.step, limit.distance]).all()
    for p in curve.exact:
        assert problem.error(problem.fit(p, 1, extended=True), 1) == pytest.approx(
            curve.error[p - 1], rel=0.01
        )
