"""Samples whose coordinates are only as exact as their rounding, or are almost degenerate."""

import contextlib
import math

import numpy as np
import pytest
from flint import arb, arb_mat, ctx

import minnorm_core as mn
from minnorm_core.domains.sphere import from_angles

W = mn.Sobolev(2)


@pytest.mark.parametrize("start", [2046, -1e6, 0])
def test_points_that_fold_together_are_one_point(start):
    k = np.arange(72)
    x, y = start + k / 12, np.sin(2 * np.pi * k / 12) + 0.1 * np.cos(k)
    assert mn.fit(mn.Fourier(1), W, x, y, 35)([0.13]) == pytest.approx(0.786663, abs=1e-6)
    assert mn.sampling_number(mn.Fourier(1), x) == 12
    assert mn.Torus(1).separation_radius(x) == pytest.approx(1 / 24)
    assert len(np.unique(mn.Dataset(mn.Torus(1), x, y).X)) == 12 or not start


def test_points_apart_by_more_than_their_rounding_stay_apart():
    for X in (np.float32([1e-9, 2e-9, 0.5]), [2046.1, 2047.1 + 1e-10, 0.5], [0.1, 0.1 + 1e-14, 1e9 + 0.5]):
        assert len(mn.fit(mn.Fourier(1), W, X, [1, 1, 2], 1).X) == 3


@pytest.mark.parametrize("p", [200, math.inf])
@pytest.mark.parametrize(
    ("basis", "weight"), [(mn.Harmonics(3), W), (mn.NTKHarmonics(3), mn.NTKWeight())], ids=["all", "ntk"]
)
def test_a_float32_globe_fits_like_a_float64_one(basis, weight, p):
    degrees = np.stack(np.meshgrid(np.arange(0, 181, 30), np.arange(-180, 181, 45)), axis=-1).reshape(-1, 2)
    fine, coarse = (from_angles(np.radians(degrees.astype(kind))) for kind in (np.float64, np.float32))
    Z, y = basis.domain.spread(50), np.exp(fine[:, 2]) + fine[:, 0]
    found, expected = (mn.fit(basis, weight, X, y, p) for X in (coarse, fine))
    assert len(found.X) == len(expected.X)
    np.testing.assert_allclose(found(Z), expected(Z), atol=1e-4)


@pytest.mark.parametrize("end", [1 + 2e-15, np.nextafter(np.float32(1), 2)])
def test_an_end_of_the_interval_may_overshoot_by_rounding(end):
    assert mn.fit(mn.Legendre(), W, [-end, 0, end], [1, 2, 3], 3)([1]) == pytest.approx(3)


def exact_coefficients(basis, X, y, p):
    """By the normal equations in 800 bits, with a ridge too small to matter."""

    def mode(x, k, index):
        angle = 2 * sum(int(each) * arb(coordinate) for each, coordinate in zip(k, x, strict=True))
        return arb(2).sqrt() * (angle.cos_pi() if index % 2 else angle.sin_pi()) if index else arb(1)

    with ctx.workprec(800):
        A = arb_mat([[mode(x, k, i) for i, k in enumerate(basis.modes(p).frequency)] for x in X.tolist()])
        gram = A.transpose() * A + arb_mat(np.diag(1e-120 * W.values(basis, p)).tolist())
        c = gram.mid().solve(A.transpose() * arb_mat(y[:, None].tolist()), algorithm="approx")
    return np.array(c.entries(), float)


@pytest.mark.parametrize("p", [3, 6, 12, 30])
@pytest.mark.parametrize("wobble", [1e-6, 1e-8, 1e-11])
@pytest.mark.parametrize("height", [0.1, 0])
def test_points_almost_on_a_line_get_the_exact_fit_or_none(height, wobble, p):
    k, basis = np.arange(8), mn.Fourier(2)
    X, y = np.c_[np.linspace(-0.4, 0.35, 8), height + wobble * np.cos(k**2)], np.cos(2 * k)
    Z = basis.domain.spread(20)
    expected = basis.values(Z, p) @ exact_coefficients(basis, X, y, p)
    fits = [list(mn.sweep(basis, W, X, y, 40))[p - 1]]
    with contextlib.suppress(mn.PrecisionError):
        fits.append(mn.fit(basis, W, X, y, p))
    for f in filter(None, fits):
        np.testing.assert_allclose(f(Z), expected, atol=0.02 * np.abs(expected).max())
    assert p < 30 or wobble < 1e-6 or fits[-1].interpolates
