"""Rank deficiency, awkward input and refusals."""

import math
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial.legendre import legvander
from threadpoolctl import threadpool_info, threadpool_limits

import minnorm_core as mn
from minnorm_core import samplers
from minnorm_core.support.tuning import one_thread

CIRCLE, W = mn.Fourier(1), mn.Sobolev(2)
RNG = np.random.default_rng


def pseudo_inverse_fit(basis, weight, X, y, p):
    """The definition, with the rank taken from the unweighted design."""
    U, sigma, Vt = np.linalg.svd(basis.values(basis.domain.points(X), p), full_matrices=False)
    keep, scale = sigma > 1e-11 * sigma[0], weight.values(basis, p) ** -0.5
    return scale * np.linalg.lstsq(Vt[keep] * scale, (U.T @ y)[keep] / sigma[keep], rcond=1e-15)[0]


DEFICIENT = {
    "midpoints": (CIRCLE, W, (np.arange(8) + 0.5) / 8),
    "collinear": (mn.Fourier(2), W, np.column_stack([[-0.4, -0.1, 0.15, 0.3], np.full(4, 0.2)])),
    "grid": (mn.Fourier(2), mn.MixedSobolev(1), samplers.equispaced(mn.Torus(2), 36, None)),
    "sparse": (mn.Fourier(2), W, samplers.sparse_grid(mn.Torus(2), 20, None)),
    "equator": (mn.Harmonics(3), W, np.c_[np.cos(np.arange(9.0)), np.sin(np.arange(9.0)), np.zeros(9)]),
    "antipodal": (mn.NTKHarmonics(3), mn.NTKWeight(), samplers.antipodal(mn.Sphere(3), 16, RNG(0))),
}


@pytest.mark.parametrize("name", DEFICIENT)
def test_rank_deficient_fits_follow_the_pseudo_inverse(name):
    basis, weight, X = DEFICIENT[name]
    y = RNG(1).standard_normal(len(X))
    for p, swept in enumerate(mn.sweep(basis, weight, X, y, 100), start=1):
        expected = pseudo_inverse_fit(basis, weight, X, y, p)
        full = np.linalg.matrix_rank(basis.values(basis.domain.points(X), p), tol=1e-10) == len(X)
        for f in (swept, mn.fit(basis, weight, X, y, p)):
            np.testing.assert_allclose(f.coefficients, expected, atol=1e-8 * np.abs(expected).max())
            assert f.interpolates == full
        if name != "antipodal":
            assert full == (p >= mn.sampling_number(basis, X))


@given(
    n=st.integers(1, 30),
    p=st.integers(1, 90),
    s=st.floats(0, 2),
    ridge=st.floats(1e-6, 10),
    seed=st.integers(0, 99),
)
def test_ridge_solves_the_normal_equations(n, p, s, ridge, seed):
    X, y, weight = RNG(seed).random((n, 1)), RNG(seed + 1).standard_normal(n), mn.Sobolev(s)
    A = CIRCLE.values(X, p)
    expected = np.linalg.solve(A.T @ A + ridge * np.diag(weight.values(CIRCLE, p)), A.T @ y)
    for f in (mn.fit(CIRCLE, weight, X, y, p, ridge), list(mn.sweep(CIRCLE, weight, X, y, p, ridge))[-1]):
        np.testing.assert_allclose(f.coefficients, expected, atol=1e-6 * np.abs(expected).max())
        assert not f.interpolates


@given(p=st.sampled_from([5, 12, 41, math.inf]), power=st.integers(-300, 300), shift=st.integers(-3, 3))
def test_fit_ignores_order_period_and_scale(p, power, shift):
    X, y = samplers.jittered(CIRCLE.domain, 12, RNG(0)), RNG(1).standard_normal(12)
    f, g = mn.fit(CIRCLE, W, X, y, p), mn.fit(CIRCLE, W, X[::-1] + shift, y[::-1] * 10.0**power, p)
    Z = np.linspace(-1, 1, 33)
    np.testing.assert_allclose(g(Z) / 10.0**power, f(Z), atol=1e-9)
    assert g.norm / 10.0**power == pytest.approx(f.norm)


@pytest.mark.parametrize("p", [2, 3, 20, math.inf])
def test_coincident_points(p):
    Z, plain = np.linspace(-0.5, 0.5, 21), mn.fit(CIRCLE, W, [-0.5, 0.1, 0.3], [1, 2, 0], p)
    merged = mn.fit(CIRCLE, W, [-0.5, 0.1, 0.3, 0.5, 1.1], [1, 2, 0, 1, 2], p)
    np.testing.assert_allclose(merged(Z), plain(Z), atol=1e-12)
    assert merged.interpolates == (p >= 3)
    X, y = [-0.5, 0.1, 0.3, 0.5], np.array([0.0, 2, 0, 2])
    torn = mn.fit(CIRCLE, W, X, y, p)
    assert not torn.interpolates
    expected = plain(Z) if p >= 3 else CIRCLE.values(Z[:, None], p) @ pseudo_inverse_fit(CIRCLE, W, X, y, p)
    np.testing.assert_allclose(torn(Z), expected, atol=1e-12)


def test_one_sample_and_one_parameter():
    assert mn.fit(CIRCLE, W, [0.2], [3], 1)([0.4]) == pytest.approx(3)
    assert mn.fit(mn.Legendre(), W, [-1, 0, 1], [1, 2, 6], 1)([0.4]) == pytest.approx(3)
    # For s = 1 the circle's kernel is proportional to cosh(1/2 − |t|).
    limit = mn.fit(CIRCLE, mn.Sobolev(1), [0.0], [1], math.inf)
    assert limit([0.3]) == pytest.approx(math.cosh(0.2) / math.cosh(0.5), rel=1e-12)
    curve = mn.error_curve(CIRCLE, W, [0.0], [0.0], lambda X: 0 * X, 3)
    assert curve.error.tolist() == [0, 0, 0] and curve.plateau == 0


@pytest.mark.parametrize(
    ("s", "terms", "tolerance"), [(1.25, 2**16, 1e-4), (1.5, 2**15, 1e-6), (2, 2**14, 1e-8), (4, 2**11, 1e-8)]
)
def test_legendre_limit_against_extrapolated_partial_sums(s, terms, tolerance):
    x, z = np.append(RNG(2).uniform(-1, 1, 7), [-1, 1]), np.linspace(-0.98, 0.98, 9)
    k, V = np.arange(2 * terms), legvander(np.append(x, z), 2 * terms - 1)
    sums = [(V[:, :m] * ((k + 0.5) / (1 + k * (k + 1.0)) ** s)[:m]) @ V[:9, :m].T for m in (terms, 2 * terms)]
    # What a sum omits lies on the diagonal, and falls like m^(1−2s) inside and m^(2−2s) at the ends.
    order = np.where(np.abs(x) == 1, 2 * s - 2, 2 * s - 1)
    K = sums[1] + np.eye(18, 9) * (sums[1] - sums[0]) / (2**order - 1)
    expected = K[9:] @ np.linalg.solve(K[:9], np.abs(x))
    found = mn.fit(mn.Legendre(), mn.Sobolev(s), x, np.abs(x), math.inf)(z)
    np.testing.assert_allclose(found, expected, atol=tolerance)


def test_ntk_limit_with_dependent_antipodal_pairs_is_least_squares():
    basis, weight, X = DEFICIENT["antipodal"]
    y, Z = RNG(1).standard_normal(16), np.vstack([basis.domain.spread(20), X, -X])

    def kernel(A, B):
        u = (A @ B.T).clip(-1, 1).round(15)
        return (2 * u * (np.pi - np.arccos(u)) + np.sqrt(1 - u * u)) / np.pi

    f = mn.fit(basis, weight, X, y, math.inf)
    assert not f.interpolates
    np.testing.assert_allclose(f(Z), kernel(Z, X) @ np.linalg.pinv(kernel(X, X), rcond=1e-6) @ y, atol=1e-5)
    with pytest.raises(mn.InputError, match="antipodal pairs"):
        mn.sampling_number(basis, X)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": [0.1, np.nan]}, "row 1 holds NaN"),
        ({"y": [np.inf, 1]}, "row 0 holds an infinite"),
        ({"y": [1j, 1]}, "complex"),
        ({"X": np.array(["2024-01-01", "NaT"], "datetime64[D]")}, "dates or durations"),
        ({"X": np.array([1, 2], "timedelta64[ns]")}, "dates or durations"),
        ({"y": [0.5, np.datetime64(1, "ns")]}, "dates or durations"),
        ({"p": np.timedelta64(5, "ns")}, "whole number"),
        ({"X": np.ma.array([0.1, 0.2], mask=[0, 1])}, "Row 1 of X is masked"),
        ({"y": ["a", 1]}, "real numbers"),
        ({"y": [1, 2, 3]}, "one value for each of the 2"),
        ({"X": [[0.1, 0.2], [0.3, 0.4]]}, r"shape \(n, 1\)"),
        ({"X": [], "y": []}, "empty"),
        ({"basis": mn.Legendre(), "X": [0, 1.01]}, "row 1 is 1.01"),
        ({"basis": mn.Harmonics(3), "X": [[0, 0, 1], [0, 0, 2]]}, "length 2"),
        ({"basis": "fourier"}, "must be a Basis"),
        ({"weight": 2}, "must be a Weight"),
        ({"weight": mn.NTKWeight()}, "needs the NTKHarmonics"),
        ({"basis": mn.Legendre(), "weight": mn.MixedSobolev(1)}, "needs the Fourier"),
        ({"weight": mn.CustomWeight(lambda modes: modes.eigenvalue)}, "must be positive"),
        ({"weight": mn.CustomWeight(lambda modes: 1 + modes.eigenvalue), "p": math.inf}, "needs a kernel"),
        ({"weight": mn.Sobolev(0.5), "p": math.inf}, "only for s > 0.5"),
        ({"basis": mn.Legendre(), "weight": mn.Sobolev(1), "p": math.inf}, "only for s > 1"),
        ({"p": 0}, "whole number"),
        ({"p": 2.5}, "whole number"),
        ({"p": math.nan}, "whole number"),
        ({"p": 10**9}, "whole number"),
        ({"ridge": -1}, "ridge must be"),
    ],
)
def test_refusals_name_the_cause(changes, message):
    with pytest.raises(mn.InputError, match=message):
        mn.fit(**{"basis": CIRCLE, "weight": W, "X": [0.1, 0.2], "y": [1, 2], "p": 5} | changes)


def test_what_float64_cannot_resolve_is_withheld():
    basis, x = mn.Legendre(), np.linspace(-1, 1, 120)
    with pytest.raises(mn.PrecisionError, match="p = 120"):
        mn.fit(basis, W, x, np.exp(x), 120)
    error = mn.error_curve(basis, W, x, np.exp(x), np.exp, 600).error
    assert np.isnan(error[119]) and error[20] < 1e-13 and error[-1] < 1e-3


def test_blas_has_one_thread_while_solving_and_its_own_number_after():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def target(X):
        mn.fit(CIRCLE, W, [0.1], [1], 3)  # a call that ends inside another
        seen.update(threads())
        return X[:, 0]

    seen = set()
    with threadpool_limits(2):
        mn.error_curve(CIRCLE, W, [0.1, 0.2], [1, 2], target, 9)
        assert (seen, threads()) == ({1}, {2})


def test_blas_gets_its_threads_back_whichever_caller_leaves_last():
    entered, may_leave = threading.Barrier(2), threading.Event()

    def late():
        with one_thread:
            entered.wait()
            may_leave.wait()

    with threadpool_limits(2):
        other = threading.Thread(target=late)
        with one_thread:
            other.start()
            entered.wait()
        may_leave.set()
        other.join()
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}
