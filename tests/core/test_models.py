"""Random features, gradient descent and Gaussian regression, against pinv, loops and simulation."""

import math
from dataclasses import replace

import numpy as np
import pytest

import minnorm_core as mn
from minnorm_core import studies
from minnorm_core.studies.gaussian import SIGNAL
from minnorm_core.studies.network import Network

KINDS = "relu", "fourier", "tangent"
DOMAINS = [mn.Interval(), mn.Torus(1), mn.Box(3), mn.Sphere(3), mn.Gaussian(5)]
FEATURES = [mn.RandomFeatures(domain, kind, seed=4) for domain in DOMAINS for kind in KINDS]
each_kind = pytest.mark.parametrize("basis", FEATURES, ids=repr)
PLAIN = mn.Unweighted()


def data(domain, n=12, seed=0):
    rng = np.random.default_rng(seed)
    return mn.samplers.uniform(domain, n, rng), rng.standard_normal(n)


@each_kind
@pytest.mark.parametrize("ridge", [0, 1e-4])
def test_every_fit_is_that_of_pinv(basis, ridge):
    X, y = data(basis.domain)
    fits = list(mn.sweep(basis, PLAIN, X, y, 300, ridge))
    for p in (1, 5, 11, 12, 13, 40, 129, 300):
        A = basis.values(X, p)
        np.testing.assert_allclose(A, basis.values(X, 700)[:, :p], atol=1e-12)
        stacked = np.vstack([A, np.sqrt(ridge * p) * np.eye(p)])
        c = np.linalg.pinv(stacked, rcond=1e-13)[:, :12] @ y
        for f in (fits[p - 1], mn.fit(basis, PLAIN, X, y, p, ridge)):
            np.testing.assert_allclose(f.coefficients, c, atol=1e-6 * np.abs(c).max() + 1e-12)
            assert f.norm == pytest.approx(np.sqrt(p * c @ c), rel=1e-5, abs=1e-12)


@each_kind
def test_the_limit_is_the_mean_over_features(basis):
    X, p = data(basis.domain)[0], 120_000
    A, kernel = basis.values(X, p), PLAIN.kernel(basis).split(0).tail_matrix(X, X)
    np.testing.assert_allclose(A @ A.T / p, kernel, atol=0.03 * kernel.max())
    assert not np.allclose(basis.reseeded(5).values(X, 9), A[:, :9])


def test_tangent_features_tend_to_our_ntk_like_the_root_of_the_width():
    (X, y), Z = data(mn.Sphere(3)), mn.Sphere(3).spread(200)
    ntk = mn.fit(mn.NTKHarmonics(3), mn.NTKWeight(), X, y, math.inf)(Z)
    bases = [mn.RandomFeatures(mn.Sphere(3), "tangent", seed) for seed in range(8)]
    np.testing.assert_allclose(mn.fit(bases[0], PLAIN, X, y, math.inf)(Z), ntk, atol=1e-9)
    narrow, wide = (
        np.median([np.std(mn.fit(b, PLAIN, X, y, 4 * m)(Z) - ntk) for b in bases]) for m in (100, 6400)
    )
    assert 5 < narrow / wide < 13


def test_a_seed_gives_the_same_features_in_every_release():
    stored = {
        "relu": [-0.588881805, -0.137916705, 0.47565851, -0.675189579],
        "fourier": [-3.17122728, 2.79697957, 5.94001395, 1.56939934],
    }
    for kind, expected in stored.items():
        np.testing.assert_allclose(
            mn.RandomFeatures(mn.Interval(), kind, 7).neurons(2).ravel(), expected, rtol=1e-7
        )


@pytest.mark.parametrize("basis", FEATURES[:6], ids=repr)
@pytest.mark.parametrize("q", [2, math.inf])
def test_errors_on_a_line(basis, q):
    problem = mn.Problem(basis, PLAIN, mn.targets.runge(basis.domain), 20, noise=0.1, q=q)
    x = np.linspace(-0.5, 0.5, 100_001)[:, None] * basis.domain.measure
    errors = problem.errors([PLAIN], 200, 1).table[0]
    for p in (4, 20, 45, 200):
        misses = np.abs(problem.fit(p, 1)(x) - problem.target(x))
        expected = misses.max() if q > 2 else np.sqrt(np.mean(misses**2) * basis.domain.measure)
        assert errors[p - 1] == pytest.approx(expected, rel=0.02)


def test_variance_needs_no_orthonormality():
    basis = mn.RandomFeatures(mn.Interval(), "relu")
    problem = mn.Problem(basis, PLAIN, mn.Formula("x^2"), 10, noise=0.2, ridge=1e-3)
    found = studies.bias_variance(problem, 60, [3])
    X, x = problem.points(3), np.linspace(-1, 1, 4001)
    spread = sum(2 * np.mean(mn.fit(basis, PLAIN, X, unit, found.p[-9], 1e-3)(x) ** 2) for unit in np.eye(10))
    assert found.variance[-9] == pytest.approx(0.04 * spread, rel=0.01)


@pytest.mark.parametrize(
    ("basis", "weight"),
    [
        (mn.Fourier(1), mn.Sobolev(1)),
        (mn.Legendre(), mn.Sobolev(3)),
        (FEATURES[0], PLAIN),
        (FEATURES[11], PLAIN),
    ],
    ids=repr,
)
@pytest.mark.parametrize("p", [5, 12, 60])
def test_gradient_descent_is_the_loop(basis, weight, p):
    X, y = data(basis.domain)
    scale = weight.values(basis, p) ** -0.5
    B = basis.values(X, p) * scale
    largest = np.linalg.norm(B, 2) ** 2
    for rate in (None, 1.9 / largest):
        u = np.zeros(p)
        for steps in range(3001):
            if steps in (0, 1, 2, 77, 3000):
                f = mn.gradient_descent(basis, weight, X, y, p, steps, rate)
                np.testing.assert_allclose(f.coefficients, scale * u, atol=1e-10)
            u -= (rate or 1 / largest) * B.T @ (B @ u - y)
    with pytest.raises(mn.InputError, match="diverges"):
        mn.gradient_descent(basis, weight, X, y, p, 5, 2.1 / largest)


def test_descent_ends_at_the_fit_however_graded_the_weights():
    problem = mn.Experiment(s=6, noise=0.01).problem
    given = problem.basis, problem.weight, *problem.draw(9), 300
    f, expected = mn.gradient_descent(*given, 10**60), mn.fit(*given)
    np.testing.assert_allclose(
        f.coefficients, expected.coefficients, atol=1e-6 * np.abs(expected.coefficients).max()
    )
    assert f.interpolates and not mn.gradient_descent(*given, 1000).interpolates


def test_descent_on_the_kernel_is_that_on_many_modes():
    X, y = data(mn.Torus(1))
    for steps in (1, 300, 10**7):
        many, limit = (
            mn.gradient_descent(mn.Fourier(1), mn.Sobolev(2), X, y, p, steps) for p in (4001, math.inf)
        )
        np.testing.assert_allclose(limit(X + 0.01), many(X + 0.01), atol=1e-4)
        assert limit.norm == pytest.approx(many.norm, rel=1e-4)


def test_the_network_descends_its_true_gradient():
    features = mn.RandomFeatures(mn.Box(2), "tangent")
    (X, y), network = data(features.domain), Network(features, 3)
    assert np.abs(network(X)).max() < 1e-14
    network.train(X, y, 0.05, 5)
    gradients = []
    for array in (network.a, network.w):
        gradient = np.empty_like(array)
        for place in np.ndindex(array.shape):
            losses = []
            for change in (1e-6, -2e-6):
                array[place] += change
                losses.append(np.sum((network(X) - y) ** 2) / 2)
            array[place] += 1e-6
            gradient[place] = (losses[0] - losses[1]) / 2e-6
        gradients.append(array - 0.05 * gradient)
    network.train(X, y, 0.05, 1)
    np.testing.assert_allclose(np.column_stack([network.a, network.w]), np.column_stack(gradients), atol=1e-7)


def test_more_data_is_a_fit_for_each_n_and_ridge():
    problem = mn.Experiment(noise=0.2, s=1, q=2).problem
    found = studies.more_data(problem, 15, [5, 15, 40], range(3))
    for n, plain, best, ridge in zip(
        found.n, found.without_ridge, found.with_best_ridge, found.best_ridge, strict=True
    ):
        for value, each in ((plain, 0), (best, ridge)):
            sized = replace(problem, n=n, ridge=each)
            assert value == pytest.approx(
                np.median([sized.error(sized.fit(15, k), k) for k in range(3)]), rel=1e-4
            )


def test_the_gaussian_risk_is_the_mean_of_a_simulation():
    rng, beta, n = np.random.default_rng(0), 1 / np.arange(1, 41), 15
    for p in (1, 6, 26, 40):
        X = rng.standard_normal((4000, n, 40))
        y = X @ beta + 0.3 * rng.standard_normal((4000, n))
        c = np.matvec(np.linalg.pinv(X[..., :p]), y)
        simulated = np.square(c - beta[:p]).sum(axis=1).mean() + beta[p:] @ beta[p:]
        assert studies.gaussian_risk(beta, n, p, 0.3) == pytest.approx(simulated, rel=0.04)
    assert studies.gaussian_risk(beta, n, [14, 15, 16], 0.3).tolist() == [math.inf] * 3
    found = studies.gaussian_regression(beta, n, 0.3, range(400))
    np.testing.assert_allclose(found.each.mean(axis=0)[[0, 5, 25, 39]], found.risk[[0, 5, 25, 39]], rtol=0.12)


def test_errors_on_a_gaussian():
    beta = np.array([1.0, -2, 0, 3])
    X = mn.Gaussian(4).spread(3)
    f = mn.fit(mn.Coordinates(4), PLAIN, X, X @ beta, 3)
    distance = np.linalg.norm(np.append(f.coefficients, 0) - beta)
    assert mn.error_norm(f, lambda Z: Z @ beta, 2) == pytest.approx(distance, rel=1e-12)
    assert mn.error_norm(f, lambda Z: Z @ beta, 1) == pytest.approx(distance * (2 / np.pi) ** 0.5, rel=1e-12)
    assert mn.error_norm(f, lambda Z: Z @ beta + 4, 2) == pytest.approx(np.hypot(distance, 4), rel=0.02)
    for bad, message in [
        (lambda: mn.error_norm(f, np.sum), "unbounded"),
        (lambda: mn.fit(f.basis, PLAIN, X, X[:, 0], 5), "at most"),
    ]:
        with pytest.raises(mn.InputError, match=message):
            bad()


def test_the_predicted_risk_is_given_only_where_it_holds():
    found = studies.overfitting(0.5, range(25))
    given = np.isfinite(found.predicted)
    assert (
        given[0, 1:].all()
        and given[1, 2:].all()
        and not given[2].any()
        and np.linalg.norm(SIGNAL) == pytest.approx(1)
    )
    np.testing.assert_allclose(found.mean[given], found.predicted[given], rtol=0.25)
    benign, tempered, catastrophic = found.mean[:, -1] / found.mean[:, 1]
    assert benign < 0.25 and 0.6 < tempered < 1.4 and catastrophic > 4


def test_a_typed_weight():
    X, y = data(mn.Interval())
    typed, built_in = (
        mn.fit(mn.Legendre(), w, X, y, 40) for w in (mn.FormulaWeight("(1 + l)^2"), mn.Sobolev(2))
    )
    np.testing.assert_allclose(typed.coefficients, built_in.coefficients)
    for text, message in [
        ("x + 1", "Use numbers, k, l, j"),
        ("1/k", r"at \(k, l, j\) = \(0, 0, 1\)"),
        ("3 - j", "positive"),
    ]:
        with pytest.raises(mn.InputError, match=message):
            mn.fit(mn.Legendre(), mn.FormulaWeight(text), X, y, 9)
