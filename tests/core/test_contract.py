"""What every basis, weight, sampler and target of the catalog must satisfy."""

import math

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.special import eval_legendre, roots_hermite, roots_jacobi, sph_harm_y

import minnorm_core as mn
from minnorm_core import catalog
from minnorm_core.domains.grid import product

BASES = [space.make(d) for space in catalog.BASES.values() for d in space.dimensions[:8]]
SPACES = [
    (basis, entry.make(basis.domain.dim / 2 + 1.25))
    for basis in BASES
    for entry in catalog.applicable(catalog.WEIGHTS, basis).values()
    if basis.orthonormal and entry.uses != "omega"  # test_models.py has the others
]
each_basis = pytest.mark.parametrize("basis", BASES, ids=repr)
each_space = pytest.mark.parametrize(("basis", "weight"), SPACES, ids=repr)
N = 14


def exact_rule(domain, degree):
    """Gauss rules, exact for products of two modes up to `degree`."""
    turn = np.arange(2 * degree + 1) / (2 * degree + 1)
    if isinstance(domain, mn.Torus):
        return product(*[turn] * domain.d), np.full(len(turn) ** domain.d, len(turn) ** -float(domain.d))
    if isinstance(domain, mn.Box):
        middles = (np.arange(degree + 1) + 0.5) / (degree + 1) - 0.5
        return product(*[middles] * domain.d), np.full(
            len(middles) ** domain.d, len(middles) ** -float(domain.d)
        )
    if isinstance(domain, mn.Interval):
        x, w = roots_jacobi(degree + 1, 0, 0)
        return x[:, None], w
    if isinstance(domain, mn.Line):
        x, w = roots_hermite(degree + 1)
        return x[:, None], w * np.exp(x**2)
    X = np.column_stack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
    w = np.full(len(turn), 2 * np.pi / len(turn))
    for d in range(3, domain.d + 1):
        t, v = roots_jacobi(degree + 1, (d - 3) / 2, (d - 3) / 2)
        X = np.vstack([np.column_stack([X * np.sqrt(1 - h * h), np.full(len(X), h)]) for h in t])
        w = np.outer(v, w).ravel()
    return X, w


def data(basis, seed=0):
    rng = np.random.default_rng(seed)
    return mn.samplers.jittered(basis.domain, N, rng), rng.standard_normal(N)


@pytest.mark.parametrize("basis", [basis for basis in BASES if basis.orthonormal], ids=repr)
def test_orthonormal(basis):
    p = 60 if basis.domain.dim > 3 else 150
    X, w = exact_rule(basis.domain, basis.modes(p).degree[-1])
    A = basis.values(X, p)
    assert np.abs(A.T @ (w[:, None] * A) - np.eye(p)).max() < 1e-11


@each_basis
def test_nested(basis):
    X = data(basis)[0]
    for p in (1, 2, 7, 28, 83):
        np.testing.assert_allclose(basis.values(X, p), basis.values(X, 200)[:, :p], atol=1e-13)
        np.testing.assert_array_equal(basis.modes(p).eigenvalue, basis.modes(200).eigenvalue[:p])


@each_basis
def test_fast_synthesis_is_the_plain_sum(basis):
    grid, c = basis.domain.grid(96), np.random.default_rng(0).standard_normal((2, 40))
    np.testing.assert_allclose(basis.synthesis(grid, 40)(c), c @ basis.values(grid.points, 40).T, atol=1e-11)


@each_basis
def test_grids_integrate(basis):
    grid = basis.domain.grid(192)
    first = basis.values(grid.points, 1)[:, 0] if basis.orthonormal else basis.domain.measure**-0.5
    assert np.sum(grid.weights * first**2) == pytest.approx(1)


@each_space
def test_interpolates_with_the_smallest_norm(basis, weight):
    X, y = data(basis)
    f, omega = mn.fit(basis, weight, X, y, 45), weight.values(basis, 45)
    assert f.interpolates
    np.testing.assert_allclose(f(X), y, atol=1e-8)
    assert f.norm == pytest.approx(np.sqrt(omega @ f.coefficients**2))
    # Minimal: orthogonal, in the weighted inner product, to all that vanishes on X.
    others = null_space(basis.values(X, 45))
    assert np.abs((omega * f.coefficients) @ others).max() < 1e-7 * np.abs(omega * f.coefficients).max()


@each_space
def test_norms_fall_to_that_of_the_limit(basis, weight):
    X, y = data(basis)
    fits = list(mn.sweep(basis, weight, X, y, 300))[mn.sampling_number(basis, X) - 1 :]
    limit = mn.fit(basis, weight, X, y, math.inf)
    np.testing.assert_allclose(limit(X), y, atol=1e-7)
    norms = np.array([f.norm for f in fits] + [limit.norm])
    assert (np.diff(norms) <= 1e-8 * norms[1:]).all()
    Z = basis.domain.spread(50)
    np.testing.assert_allclose(fits[-1](Z), mn.fit(basis, weight, X, y, 300)(Z), atol=1e-8)


@each_space
def test_every_split_is_the_same_kernel(basis, weight):
    X, kernel = data(basis)[0], weight.kernel(basis)

    def gram(size):
        split = kernel.split(size)
        A = basis.values(X, len(split.head)) if len(split.head) else np.empty((N, 0))
        return (A * split.head) @ A.T + split.tail_matrix(X, X)

    np.testing.assert_allclose(gram(30), gram(6000), rtol=1e-9, atol=1e-12)
    A = basis.values(X, 500)
    assert np.linalg.eigvalsh(gram(30) - (A / weight.values(basis, 500)) @ A.T).min() > -1e-11


@each_basis
def test_samplers_and_targets_stay_on_the_domain(basis):
    for sampler in catalog.applicable(catalog.SAMPLERS, basis).values():
        if sampler.uses == "points":
            continue
        X = sampler.make(basis.domain, 70, np.random.default_rng(1))
        np.testing.assert_allclose(basis.domain.points(X), X, atol=1e-15)
        assert 16 <= len(basis.domain.distinct(X)[0]) == len(X) <= 70
        for target in catalog.applicable(catalog.TARGETS, basis).values():
            values = target.make(basis.domain, "x^2" if target.uses == "formula" else 1.5)(X)
            assert values.shape == (len(X),) and np.isfinite(values).all()


def test_harmonics_are_stable_to_degree_300():
    X = np.vstack([mn.Sphere(3).spread(8), [[1e-9, 0, 1]]])
    A = mn.Harmonics(3).values(X, 301**2)[:, 300**2 :]
    np.testing.assert_allclose(
        A @ A.T * 4 * np.pi / 601, eval_legendre(300, (X @ X.T).clip(-1, 1)), atol=1e-10
    )
    theta, phi = np.arccos(X[:, 2]), np.arctan2(X[:, 1], X[:, 0])
    np.testing.assert_allclose(
        A[:-1, 2 * 40 - 1], 2**0.5 * sph_harm_y(300, 40, theta, phi).real[:-1], atol=1e-10
    )


def test_fourier_order():
    assert mn.Fourier(2).modes(11).frequency.tolist() == [
        [0, 0], [0, 1], [0, 1], [1, -1], [1, -1], [1, 0], [1, 0], [1, 1], [1, 1], [0, 2], [0, 2],
    ]  # fmt: skip
    x, root = 0.13, 2**0.5
    expected = [1, root * np.cos(2 * np.pi * x), root * np.sin(2 * np.pi * x), root * np.cos(4 * np.pi * x)]
    np.testing.assert_allclose(mn.Fourier(1).values(np.array([[x]]), 4)[0], expected)
    assert mn.Fourier(40).modes(9).degree.tolist() == [0] + [1] * 8


def test_one_series_at_many_points_of_the_interval_is_its_design_times_its_coefficients():
    basis, c = mn.Legendre(), np.random.default_rng(0).normal(size=(1, 300))
    X = basis.domain.spread(9000)
    np.testing.assert_allclose(basis.evaluate(c, X), c @ basis.values(X, 300).T, rtol=1e-10, atol=1e-10)
