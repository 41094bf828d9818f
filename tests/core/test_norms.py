"""E_q against closed forms and against a far finer grid."""

import math

import numpy as np
import pytest

import minnorm_core as mn
from minnorm_core import catalog
from minnorm_core.domains.sphere import from_angles

AWKWARD = {
    "kink off the grid": lambda X: np.abs(np.sin(np.pi * (X.sum(axis=1) - 0.1234))),
    "spike": lambda X: np.exp(-(((X[:, 0] - 0.1234) / 3e-4) ** 2)),
    "fast wave": lambda X: np.sin(2 * np.pi * 301 * X[:, 0] + 1),
}


def check(basis, target, points, weights, n, p_values):
    truth = target(points)
    for s, noise in [(0, 0.1), (1.25, 0.1), (3, 0)]:
        problem = mn.Problem(basis, mn.Sobolev(s), target, n, noise=noise)
        X, y = problem.draw(3)
        curves = {
            q: mn.error_curve(basis, problem.weight, X, y, target, p_values[-1], q)
            for q in (1, 2.5, math.inf)
        }
        for p in p_values + [math.inf] * (s > 0):
            errors = np.abs(problem.fit(p, 3)(points) - truth)
            for q, curve in curves.items():
                expected = errors.max() if q == math.inf else (errors**q @ weights) ** (1 / q)
                found = curve.plateau if p == math.inf else curve.error[p - 1]
                assert found == pytest.approx(expected, rel=0.02, abs=1e-9), (s, p, q)


@pytest.mark.parametrize("name", ["runge", "kink", "jump", "power", *AWKWARD])
@pytest.mark.parametrize("basis", [mn.Fourier(1), mn.Legendre()], ids=repr)
def test_lines(basis, name):
    target = AWKWARD.get(name) or catalog.TARGETS[name].make(basis.domain, 0.75)
    x = np.linspace(-1, 1, 2**16 + 1)[:, None] * basis.domain.measure / 2
    check(basis, target, x, np.full(len(x), basis.domain.measure / len(x)), 14, [3, 14, 29, 130])


@pytest.mark.parametrize("name", ["runge", "jump", "kink off the grid"])
@pytest.mark.parametrize("basis", [mn.Fourier(2), mn.Harmonics(3)], ids=repr)
def test_surfaces(basis, name):
    target = AWKWARD.get(name) or catalog.TARGETS[name].make(basis.domain, 1)
    u = np.stack(np.meshgrid(*[(np.arange(640) + 0.5) / 640] * 2), axis=-1).reshape(-1, 2)
    points, weights = u - 0.5, np.full(len(u), 1 / len(u))
    if isinstance(basis.domain, mn.Sphere):
        points, weights = (
            from_angles(u * [np.pi, 2 * np.pi]),
            weights * 2 * np.pi**2 * np.sin(np.pi * u[:, 0]),
        )
    check(basis, target, points, weights, 20, [9, 60])


@pytest.mark.parametrize(("q", "expected"), [(1, 2 / math.pi), (2, 0.5**0.5), (math.inf, 1), (1e4, 0.9995)])
def test_closed_form(q, expected):
    curve = mn.error_curve(mn.Fourier(1), mn.Sobolev(0), [0.0], [0.0], lambda X: np.sin(6 * np.pi * X), 2, q)
    assert curve.p.tolist() == [1, 2] and curve.plateau is None and not curve.estimated
    np.testing.assert_allclose(curve.error, expected, rtol=1e-4)


def test_high_dimensions_are_labelled_estimates():
    basis = mn.Fourier(5)
    curve = mn.error_curve(
        basis, mn.Sobolev(3), np.zeros((1, 5)), [0], lambda X: np.sin(2 * np.pi * X[:, 3]), 2, q=2
    )
    assert curve.estimated
    np.testing.assert_allclose(curve.error, 0.5**0.5, rtol=0.01)


@pytest.mark.parametrize(
    ("target", "q", "message"),
    [
        (lambda X: X * np.nan, 2, "NaN"),
        (lambda X: np.ones(3), 2, "one value for each"),
        (None, 2, "function"),
        (np.sin, 0.5, "q must"),
    ],
)
def test_refusals(target, q, message):
    with pytest.raises(mn.InputError, match=message):
        mn.error_curve(mn.Fourier(1), mn.Sobolev(1), [0.0], [0.0], target, 2, q)


@pytest.mark.parametrize("s", [0.5, 1, 2, 4])
@pytest.mark.parametrize("sampler", ["uniform", "jittered"])  # jittered holes compete for the largest error
def test_a_curve_finds_the_largest_error_on_the_plateau(s, sampler):
    problem, Z = (
        mn.Experiment(n=20, s=s, sampler=sampler, noise=0.02).problem,
        np.arange(2**14)[:, None] / 2**14 - 0.5,
    )
    for seed in range(3):
        fits = list(mn.sweep(problem.basis, problem.weight, *problem.draw(seed), 200))
        c = np.array([np.pad(f.coefficients, (0, 200 - f.p)) for f in fits])
        dense = np.abs(c @ problem.basis.values(Z, 200).T - problem.target(Z)).max(axis=1)
        np.testing.assert_allclose(problem.curves([problem.weight], 200, seed)[0].error, dense, rtol=2e-3)
