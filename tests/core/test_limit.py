"""p = ∞ where the samples outnumber the head's leading features."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minnorm_core as mn
from minnorm_core.linalg import Cholesky, Stacked

from ..reference import oracle


@given(st.integers(1, 12), st.integers(0, 20), st.integers(0, 999))
def test_each_factorisation_is_the_pseudo_inverse(n, count, seed):
    rng = np.random.default_rng(seed)
    features, root, z = rng.normal(size=(count, n)), rng.normal(size=(2 * n, n)), rng.normal(size=(n, 2))
    gram, ridge = root.T @ root, rng.random(n)
    cholesky = Cholesky(np.asfortranarray(np.triu(gram)), ridge, np.full(n, 1e-15))
    B = np.vstack([features, np.linalg.cholesky(gram + np.diag(ridge), upper=True)])
    u, factor = rng.normal(size=(count + n, 2)), Stacked.of(features, cholesky)
    np.testing.assert_allclose(factor.shortest(z), np.linalg.pinv(B.T) @ z, atol=1e-10)
    np.testing.assert_allclose(factor.null_part(u), u - B @ np.linalg.pinv(B) @ u, atol=1e-10)
    t = factor.coordinates(z)
    np.testing.assert_allclose(t.T @ t, z.T @ np.linalg.solve(B.T @ B, z), atol=1e-10)
    assert cholesky.energy(z[:, 0]) == pytest.approx(z[:, 0] @ gram @ z[:, 0])


def test_a_singular_gram_matrix_gets_jitter_and_keeps_its_values():
    gram = np.ones((300, 300), order="F")
    cholesky = Cholesky(gram, np.zeros(300), np.full(300, 1e-12))
    assert cholesky.jitter.min() > 0
    np.testing.assert_allclose(cholesky.U.T @ cholesky.U, 1, atol=1e-9)


@pytest.mark.parametrize(("s", "noise"), [(1, 0.1), (2, 0.1), (3, 0)])
def test_many_samples_on_the_circle_agree_with_the_oracle(s, noise):
    problem = mn.Experiment(n=240, s=s, noise=noise).problem
    X, y = problem.draw(2)
    Z = problem.basis.domain.spread(40)
    expected, norm = oracle.Geometry("fourier", X.tolist(), y.tolist(), Z.tolist()).fit("sobolev", s, "inf")
    f = problem.fit(math.inf, 2)
    assert np.abs(f(Z) - np.array(expected, float)).max() <= min(f.uncertainty, 1e-8)
    assert f.norm == pytest.approx(float(norm), rel=1e-6)


@pytest.mark.parametrize("gap", [1e-4, 1e-6, 1e-7])
def test_on_the_interval_a_close_pair_costs_no_more_than_the_stated_uncertainty(gap):
    basis, weight = mn.Legendre(), mn.Sobolev(3)
    X = np.append(np.linspace(-0.99, 0.99, 150), 0.3 + np.array([0, gap]))
    y = np.cos(3 * X) + 1e-3 * (np.arange(len(X)) % 2)
    Z = np.linspace(-1, 1, 301)
    f = mn.fit(basis, weight, X, y, math.inf)
    truncated = mn.fit(basis, weight, X, y, 40_000)
    size = np.abs(truncated(Z)).max()
    assert np.abs(f(Z) - truncated(Z)).max() <= f.uncertainty + truncated.uncertainty + 1e-6 * size
