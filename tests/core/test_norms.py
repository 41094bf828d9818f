"""E_q against closed forms and against a far finer grid."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize

import minnorm_core as mn
from minnorm_core import catalog
from minnorm_core.domains.sphere import from_angles

from ..marks import thorough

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


@pytest.mark.parametrize("name", ["runge", thorough("jump"), thorough("kink off the grid")])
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


def zero_fit_errors(basis, target, q):
    """From a curve, from its plateau, and from one fit."""
    X, weight = basis.domain.spread(3)[2:], mn.Sobolev(5)
    curve = mn.error_curve(basis, weight, X, [0], target, 3, q)
    return [*curve.error, curve.plateau, mn.error_norm(mn.fit(basis, weight, X, [0], 2), target, q)]


@pytest.mark.parametrize(
    ("basis", "formula", "q", "expected"),
    [
        (mn.Fourier(2), "abs(x-0.12)<0.003", math.inf, 1),
        (mn.Fourier(2), "abs(x-0.12)<0.003", 1, 0.006),
        (mn.Fourier(2), "abs(x-0.125)<0.003", 1, 0.006),
        (mn.Fourier(2), "(x-0.12)^2+(y-0.3)^2<0.004^2", math.inf, 1),
        (mn.Harmonics(3), "abs(x-0.12)<0.003", 1, 0.012 * math.pi),
        (mn.Fourier(4), "abs(x-0.12)<0.003", math.inf, 1),
        *((mn.Fourier(2), f"sin({k}*pi*x)", 1, 2 / math.pi) for k in (16, 24, 32, 96, 768)),
        (mn.Fourier(2), "sin(192*pi*(x+y))", math.inf, 1),
        (mn.Fourier(2), "sin(96*pi*x)", 2, 0.5**0.5),
        *((mn.Fourier(1), f"sin({k}*pi*x)", 1, 2 / math.pi) for k in (1024, 2048, 4096, 32768)),
        (mn.Fourier(1), "abs(1+sin(32768*pi*x))", math.inf, 2),
        (mn.Legendre(), "sin(5000*pi*x)", 1, 4 / math.pi),
        (mn.Fourier(1), "1-sqrt(abs(x-0.1234))", math.inf, 1),
        (mn.Fourier(2), "sin(x-0.1234)/(x-0.1234)", math.inf, 1),
        (mn.Fourier(5), "exp(-30*(x1^2+x2^2+x3^2+x4^2+x5^2))", 8, (math.pi / 240) ** (2.5 / 8)),
        (mn.Fourier(5), "exp(-30*(x1^2+x2^2+x3^2+x4^2+x5^2))", 2, (math.pi / 60) ** (2.5 / 2)),
    ],
    ids=str,
)
def test_what_falls_between_the_nodes_is_found(basis, formula, q, expected):
    np.testing.assert_allclose(zero_fit_errors(basis, mn.Formula(formula), q), expected, rtol=0.02)


@pytest.mark.parametrize("basis", [mn.Fourier(1), mn.Legendre(), mn.Fourier(2), mn.Harmonics(5)], ids=repr)
@pytest.mark.parametrize(
    ("formula", "place"), [("1/(x-0.1)", "0.1"), ("tan(4*x)", "0.3927"), ("log(abs(x^2-0.02))", "0.1414")]
)
def test_a_pole_is_refused_by_its_place(basis, formula, place):
    with pytest.raises(mn.InputError, match=rf"\(-?{place}"):
        zero_fit_errors(basis, mn.Formula(formula), math.inf)


def test_a_pole_of_a_python_function_is_refused_too():
    with np.errstate(divide="ignore"), pytest.raises(mn.InputError, match=r"pole at \(0.1, 0.2\)"):
        zero_fit_errors(mn.Fourier(2), lambda X: 1 / np.linalg.norm(X - [0.1, 0.2], axis=1), 2)


@pytest.mark.parametrize(
    ("settings", "at_least"),
    [({"d": 4}, 0.504), ({"basis": "ntk", "d": 8}, 0.638), ({"d": 5, "target": "analytic", "s": 0}, 0)],
    ids=str,
)
def test_the_maximum_in_high_dimensions_is_scipys(settings, at_least):
    problem = mn.Experiment().changed(**settings).problem
    domain = problem.basis.domain
    (curve,) = problem.curves([problem.weight], 100, 9)
    Z = domain.from_cube(
        np.vstack([np.random.default_rng(0).random((20_000, domain.dim)), [0.5] * domain.dim])
    )
    for p in (12, 35, 73):
        f = problem.fit(p, 9)

        def depth(X, f=f):
            X = domain.confine(np.atleast_2d(X))
            return -np.abs(f(X) - problem.target(X))

        expected = -min(minimize(lambda x: depth(x)[0], start).fun for start in Z[np.argsort(depth(Z))[:6]])
        np.testing.assert_allclose([curve.error[p - 1], problem.error(f, 9)], expected, rtol=0.02)
    assert curve.error[72] >= at_least


@pytest.mark.parametrize("q", [2, math.inf])
@pytest.mark.parametrize("basis", [mn.Fourier(1), mn.Harmonics(3), mn.Fourier(3)], ids=repr)
def test_each_curve_of_a_loop_has_its_own_plateau(basis, q):
    weight, X = mn.Sobolev(2), basis.domain.spread(30)[2:]
    curves, expected = [], []
    for k in (2, 4, 6):

        def target(Z):
            return np.sin(k * np.pi * Z[:, 0])  # noqa: B023

        curves.append(mn.error_curve(basis, weight, X, target(X), target, 3, q))
        expected.append(mn.error_norm(mn.fit(basis, weight, X, target(X), math.inf), target, q))
    np.testing.assert_allclose([curve.plateau for curve in curves], expected, rtol=0.02)


def test_a_plateau_that_was_too_dear_to_secure_is_refused_once_its_kernel_has_changed():
    width, X = 1, np.linspace(-1, 1, 501)
    weight = mn.CustomWeight(
        lambda modes: 1 + modes.eigenvalue, lambda X, Z: np.exp(-np.abs(X - Z.T) / width)
    )
    small, large = (mn.error_curve(mn.Legendre(), weight, x, x, np.abs, 3) for x in (X[::50], X))
    width = 2
    assert small.plateau == pytest.approx(2)
    with pytest.raises(mn.InputError, match="has changed since"):
        _ = large.plateau


@pytest.mark.parametrize("settings", [{"d": 2, "s": 0}, {"d": 2, "s": 3}, {"basis": "harmonics", "s": 1.5}])
def test_a_curve_on_a_surface_finds_the_maximum_of_a_far_finer_grid(settings):
    problem = mn.Experiment().changed(n=40, noise=0.05, **settings).problem
    (curve,) = problem.curves([problem.weight], 700, 4)
    grid = problem.basis.domain.grid(768)
    for p in (45, 150, 400, 700):
        finest = np.abs(problem.fit(p, 4).on_grid(grid) - problem.target(grid.points)).max()
        assert curve.error[p - 1] == pytest.approx(finest, rel=0.01)
