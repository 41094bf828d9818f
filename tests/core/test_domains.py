"""h_X and q_X, also on tiny and degenerate sets."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import minnorm_core as mn
from minnorm_core.domains.sphere import from_angles

SPHERE, TORUS = mn.Sphere(3), mn.Torus(2)


def ring(colatitude, count):
    return from_angles(np.c_[np.full(count, colatitude), 2 * np.pi * np.arange(count) / count])


@pytest.mark.parametrize(
    ("domain", "X", "h", "q"),
    [
        (mn.Torus(1), [0.3], 0.5, math.inf),
        (mn.Torus(1), [-0.45, 0.45, 0.55], 0.45, 0.05),
        (mn.Interval(), [-0.9, 0.2], 0.8, 0.55),
        (TORUS, [[0.1, 0.2]], 0.5**0.5, math.inf),
        (TORUS, np.c_[np.arange(4) / 4, np.zeros(4)], math.hypot(1 / 8, 1 / 2), 1 / 8),
        (TORUS, mn.samplers.equispaced(TORUS, 25, None), 2**0.5 / 10, 0.1),
        (SPHERE, [[0, 0, 1]], math.pi, math.inf),
        (SPHERE, [[0, 0, 1], [0, 0, -1]], math.pi / 2, math.pi / 2),
        (SPHERE, [[0, 0, 1], [1, 0, 0]], 3 * math.pi / 4, math.pi / 4),
        (SPHERE, ring(math.pi / 2, 7), math.pi / 2, math.pi / 7),
        (SPHERE, ring(math.pi / 2, 12)[:4], 3 * math.pi / 4, math.pi / 12),
        (SPHERE, np.vstack([ring(0.3, 5), [[0, 0, 1]]]), math.pi - 0.3, 0.15),
        (SPHERE, np.vstack([ring(1e-5, 5), [[0, 0, 1]]]), math.pi - 1e-5, 5e-6),
        (SPHERE, np.vstack([np.eye(3), -np.eye(3)]), math.acos(3**-0.5), math.pi / 4),
    ],
)
def test_known_values(domain, X, h, q):
    assert domain.mesh_norm(X) == pytest.approx(h, rel=1e-9)
    assert domain.separation_radius(X) == pytest.approx(q, rel=1e-9)
    assert domain.largest_hole(X).exact


@given(
    domain=st.sampled_from([TORUS, SPHERE]),
    n=st.integers(2, 25),
    size=st.floats(0.01, 1),
    seed=st.integers(0, 999),
)
def test_against_dense_sampling(domain, n, size, seed):
    X = domain.from_cube(0.3 + size * (np.random.default_rng(seed).random((n, 2)) - 0.3) * 0.99)
    grid = domain.grid(128)
    sampled = domain.distance(grid.points[:, None], X).min(axis=1).max()
    assert sampled - 1e-9 <= domain.mesh_norm(X) <= sampled + np.linalg.norm(grid.steps) / 2
    assert domain.separation_radius(X) == pytest.approx(pdist(X, domain.distance).min() / 2)
    ends = domain.voronoi_edges(X).reshape(-1, domain.d)
    nearest = np.sort(domain.distance(ends[:, None], X), axis=1)
    if domain is SPHERE:
        np.testing.assert_allclose(nearest[:, 0], nearest[:, 1], atol=1e-6)


@pytest.mark.parametrize(
    ("domain", "X", "h"),
    [
        (mn.Torus(4), mn.samplers.equispaced(mn.Torus(4), 81, None), 1 / 3),
        (mn.Sphere(5), np.vstack([np.eye(5), -np.eye(5)]), math.acos(5**-0.5)),
    ],
)
def test_higher_dimensions_give_a_labelled_lower_estimate(domain, X, h):
    hole = domain.largest_hole(X)
    assert not hole.exact and 0.95 * h <= hole.radius <= h + 1e-12
