"""The peak in extended precision, against the oracle on the same float64 data."""

import numpy as np
import pytest

import minnorm_core as mn

from ..reference import oracle

WEIGHTS = [mn.Sobolev(s) for s in (0, 2, 4)]


@pytest.mark.parametrize(
    ("basis", "n", "seed", "target"),
    [("fourier", 205, 0, "runge"), ("fourier", 204, 6, "kink"), ("legendre", 70, 1, "runge")],
)
def test_nothing_is_withheld_and_nothing_is_wrong(basis, n, seed, target):
    problem = mn.Experiment(basis=basis, n=n, target=target).problem
    X, y = problem.draw(seed)
    plain, filled = (
        mn.error_curves(problem.basis, WEIGHTS, X, y, problem.target, 600, extended=e) for e in (False, True)
    )
    assert not np.isnan([curve.error for curve in filled]).any()
    probes = problem.basis.domain.grid(6144).points
    geometry = oracle.Geometry(basis, X.tolist(), y.tolist(), probes[::16].tolist())
    for weight, before, after, share in zip(WEIGHTS, plain, filled, (0.1, 0.5, 1), strict=True):
        p = int(np.quantile(before.p[np.isnan(before.error)], share))
        expected, norm = geometry.fit("sobolev", weight.s, p)
        f, expected = after.exact[p].f, np.array(expected, float)
        np.testing.assert_allclose(f(probes[::16]), expected, atol=1e-9 * np.abs(expected).max())
        assert f.norm == pytest.approx(float(norm), rel=1e-9)
        assert after.error[p - 1] == pytest.approx(np.abs(f(probes) - problem.target(probes)).max(), rel=0.01)


def test_a_peak_made_by_rounding_the_data_is_recognised():
    def share_of_rounding(target):
        problem = mn.Experiment(n=205, target=target).problem
        curve = mn.error_curve(
            problem.basis, problem.weight, *problem.draw(0), problem.target, 205, 2, extended=True
        )
        return curve.exact[205].from_rounding / curve.error[204]

    # A polynomial is reproduced exactly but for rounding; a jump is not.
    assert share_of_rounding("polynomial") > 0.02 > 1e-6 > share_of_rounding("jump")


def test_fit_reaches_for_extended_precision_only_when_asked():
    problem = mn.Experiment(n=205).problem
    arguments = problem.basis, problem.weight, *problem.draw(0), 205
    with pytest.raises(mn.PrecisionError):
        mn.fit(*arguments)
    assert mn.fit(*arguments, extended=True).interpolates
