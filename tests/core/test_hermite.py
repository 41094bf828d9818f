"""The real line, against closed forms and plain sums."""

import math

import numpy as np
import pytest
from flint import arb, ctx
from scipy.integrate import quad
from scipy.special import pbdv

import minnorm_core as mn

BASIS = mn.Hermite()


def test_values_far_out_and_of_high_degree():
    for k, x in [(0, 1.0), (7, -2.5), (900, 40.0), (3000, 70.0), (3000, 0.3)]:
        with ctx.workprec(8000):
            norm = (arb(2) ** k * arb.fac_ui(k) * arb.pi().sqrt()).sqrt()
            expected = float(arb(x).hermite_h(k) * (-(arb(x) ** 2) / 2).exp() / norm)
        assert BASIS.values(np.array([[x]]), k + 1)[0, k] == pytest.approx(expected, rel=1e-10)
    assert not BASIS.values(np.array([[1e300]]), 100).any()


def test_the_limit_at_s_1_is_made_of_greens_functions():
    """(1 + x² − d²/dx²)⁻¹ has the kernel D₋₁(√2·max)·D₋₁(−√2·min), up to a constant."""
    X, Z = np.random.default_rng(0).uniform(-6, 6, (2, 25))

    def green(x, z):
        high, low = np.maximum.outer(x, z), np.minimum.outer(x, z)
        return pbdv(-1, 2**0.5 * high)[0] * pbdv(-1, -(2**0.5) * low)[0]

    f = mn.fit(BASIS, mn.Sobolev(1), X, np.sin(X), math.inf)
    np.testing.assert_allclose(f(Z), green(Z, X) @ np.linalg.solve(green(X, X), np.sin(X)), atol=1e-6)


@pytest.mark.parametrize("q", [1, 2])
@pytest.mark.parametrize("p", [6, 40, 300])
def test_the_error_covers_the_whole_line(p, q):
    problem = mn.Experiment(basis="hermite", n=12, s=1, q=q, sampler="jittered").problem
    f, x = problem.fit(p, 1), np.linspace(-40, 40, 80_001)
    inside = np.trapezoid(np.abs(f(x) - problem.target(x[:, None])) ** q, x)
    outside = 2 * quad(lambda t: (1 + 25 * (t / 6) ** 2) ** -q, 40, np.inf)[0]
    assert problem.error(f, 1) == pytest.approx((inside + outside) ** (1 / q), rel=0.005)


def test_extended_precision_gives_the_lagrange_interpolant():
    """At p = n the fit is a Gaussian times a polynomial."""
    X, y = mn.Experiment(basis="hermite", n=60).problem.draw(1)
    with pytest.raises(mn.PrecisionError):
        mn.fit(BASIS, mn.Sobolev(1), X, y, 60)
    with ctx.workprec(600):
        x, z = [arb(each) for each in X[:, 0]], arb(7.5)
        cardinals = (math.prod((z - b) / (a - b) for b in x if b is not a) for a in x)
        expected = sum(
            c * value * ((a * a - z * z) / 2).exp()
            for c, value, a in zip(cardinals, y.tolist(), x, strict=True)
        )
    assert mn.fit(BASIS, mn.Sobolev(1), X, y, 60, extended=True)([7.5]) == pytest.approx(float(expected))
