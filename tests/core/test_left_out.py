"""Leave-one-out residuals against refitting."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minnorm_core as mn
from minnorm_core import catalog

from ..marks import thorough

SPACES = [
    (basis, entry.make(basis.domain.dim / 2 + 1))
    for space in catalog.BASES.values()
    for basis in map(space.make, space.dimensions[:2])
    for entry in catalog.applicable(catalog.WEIGHTS, basis).values()
    if entry.uses != "omega"
]


def refitted(basis, weight, X, y, p, ridge=0, extended=False):
    X, y = basis.domain.points(X), np.asarray(y, float)
    fits = (
        mn.fit(basis, weight, np.delete(X, j, 0), np.delete(y, j), p, ridge, extended) for j in range(len(y))
    )
    return y - [f(X[[j]])[0] for j, f in enumerate(fits)]


def agrees(basis, weight, X, y, sizes, ridge=0):
    path = mn.leave_one_out_path(basis, weight, X, y, max(p for p in sizes if p < math.inf), ridge)
    for p in sizes:
        expected = refitted(basis, weight, X, y, p, ridge)
        found = [mn.leave_one_out(basis, weight, X, y, p, ridge), *(path[p - 1 : p] if p < math.inf else ())]
        for each in found:
            np.testing.assert_allclose(each, expected, rtol=1e-5, atol=1e-8, err_msg=f"p = {p}")


@pytest.mark.parametrize("ridge", [0, 1e-7, 0.3])
@pytest.mark.parametrize(("basis", "weight"), SPACES, ids=repr)
def test_every_space_at_every_kind_of_p(basis, weight, ridge):
    rng = np.random.default_rng(3)
    X = mn.samplers.jittered(basis.domain, 10, rng)
    agrees(basis, weight, X, rng.standard_normal(10), [1, 4, 9, 10, 11, 30, 260, math.inf], ridge)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2)), min_size=2, max_size=12), st.booleans())
def test_repeated_points_that_agree_or_not(rows, has_ridge):
    x, y = np.array(rows, float).T
    agrees(mn.Legendre(), mn.Sobolev(1.5), x / 4 - 0.7, y, [1, 3, 6, 7, 15, math.inf], 0.02 * has_ridge)


@pytest.mark.parametrize("ridge", [0, 1e-3])
def test_where_one_sample_holds_up_the_rank(ridge):
    y = np.cos(np.arange(9.0) ** 2)
    line_and_one = np.column_stack([np.linspace(-0.4, 0.35, 9), [0.1] * 8 + [0.3]])
    agrees(mn.Fourier(2), mn.Sobolev(2), line_and_one, y, [*range(1, 14), 30, 90, math.inf], ridge)
    agrees(mn.Fourier(1), mn.Sobolev(1), np.arange(9) / 9, y, range(1, 14), ridge)
    equator = [[np.cos(t), np.sin(t), 0] for t in np.pi / 3 * np.arange(6)]
    pairs_and_more = np.vstack([equator, mn.Sphere(3).spread(5)[2:]])
    agrees(mn.NTKHarmonics(3), mn.NTKWeight(), pairs_and_more, y, [3, 9, 40, math.inf], ridge)


@pytest.mark.parametrize(("n", "seed"), [(35, 9), (70, 1), thorough(105, 2)])
def test_near_the_peak_a_residual_is_right_or_withheld(n, seed):
    problem = mn.Experiment(n=n, noise=0.01).problem
    X, y = problem.draw(seed)
    path = mn.leave_one_out_path(problem.basis, problem.weight, X, y, 3 * n)
    assert np.isfinite(path[[n // 2, -1]]).all()
    for p in (3 * n // 4, n - 4, n - 1, n, n + 5):
        known = np.isfinite(path[p - 1])
        if known.any():
            expected = refitted(problem.basis, problem.weight, X, y, p, extended=True)
            typical = np.median(np.abs(expected))
            np.testing.assert_allclose(path[p - 1, known], expected[known], rtol=0.02, atol=0.02 * typical)


def test_bad_input_is_named():
    with pytest.raises(mn.InputError, match="no kernel"):
        mn.leave_one_out(mn.Fourier(1), mn.Sobolev(0.5), [0, 0.1], [1, 2], math.inf)
    with pytest.raises(mn.InputError, match="at most 10,000"):
        mn.leave_one_out(mn.Legendre(), mn.Sobolev(2), np.linspace(-1, 1, 10_001), np.zeros(10_001), 3)
