"""The studies, against the paper's claims and against closed forms."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info

import minnorm_core as mn
from minnorm_core import Experiment, samplers, studies

RUNGE, CIRCLE = Experiment().problem, mn.Fourier(1)
WEIGHTS = [mn.Sobolev(s) for s in range(5)]


def problem(**settings):
    return Experiment().changed(**settings).problem


def mean_plateaus(n):
    problems = [problem(n=n, s=s) for s in (1, 2, 3, 4)]
    return np.mean(
        [[mn.error_norm(p.fit(math.inf, seed), p.target) for p in problems] for seed in range(100)], axis=0
    )


def test_figure_1():
    ensemble = studies.many_draws(RUNGE, WEIGHTS, 200, range(100), extended=True)
    mean = ensemble.mean
    assert not ensemble.withheld.any() and 33 <= mean[0].argmax() + 1 <= 36
    assert mean[3:, -1].max() < mean[0, :35].min() < mean[:2, -1].min()
    plateaus = mean_plateaus(35)
    assert plateaus.argmin() == 3
    np.testing.assert_allclose(plateaus, [76.1e-3, 19.5e-3, 9.28e-3, 6.40e-3], rtol=0.4)  # other draws


@pytest.mark.thorough
def test_figure_2():
    assert mean_plateaus(105).argmin() == 2
    one, two, three, four = mean_plateaus(205)
    assert max(two, three) < min(one, four)


def test_withheld_values_never_bias_a_statistic():
    errors = np.tile(np.arange(1.0, 402)[:, None, None], (1, 1, 3))
    errors[-1, 0, 1], errors[:80, 0, 2] = np.nan, np.nan
    ensemble = studies.Ensemble(errors)
    np.testing.assert_array_equal(ensemble.withheld, [[0, 1, 80]])
    np.testing.assert_array_equal(ensemble.mean, [[201, np.nan, np.nan]])
    np.testing.assert_allclose(ensemble.median, [[201, 201, np.nan]], rtol=0.01)


def test_results_are_identical_on_every_executor():
    def run(executor):
        ensemble = studies.many_draws(RUNGE, WEIGHTS[:2], 60, range(7), executor=executor)
        split = studies.bias_variance(RUNGE, 60, range(7), executor=executor)
        plateau = studies.rates(RUNGE, [8, 16], 0, executor=executor).plateau
        return np.concatenate([ensemble.errors.ravel(), split.variance, split.bias_squared, plateau])

    expected = run(None)
    with ThreadPoolExecutor(3) as threads, studies.Workers(2) as workers:
        np.testing.assert_array_equal(run(threads), expected)
        np.testing.assert_array_equal(run(workers), expected)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        np.testing.assert_array_equal(run(client.get_executor()), expected)


def test_progress_gives_partial_results_and_can_stop_a_study():
    seen = []

    def progress(share, so_far):
        seen.append((share, len(so_far().errors)))
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        studies.many_draws(RUNGE, WEIGHTS[:1], 40, range(1000), progress=progress)
    assert seen == [(0.001, 1), (0.002, 2), (0.003, 3)]


@pytest.mark.parametrize(
    "settings",
    [{"s": 1}, {"s": 3, "q": 2}, {"basis": "legendre", "s": 2, "q": 1}, {"d": 2}, {"basis": "ntk"}],
    ids=str,
)
def test_convergence_respects_the_bound(settings):
    found = studies.convergence(problem(n=12, sampler="jittered", **settings), 0, 300)
    covered = np.isfinite(found.bound)
    assert covered.sum() > 10 and (found.distance[covered] <= found.bound[covered]).all()
    assert found.distance[-1] < 0.3 * found.distance[covered][0] and (np.diff(found.alpha) <= 0).all()


@pytest.mark.parametrize("s", [1, 4])
def test_alpha_on_the_circle(s):
    found = studies.convergence(problem(s=s), 0, 301)
    k = np.arange(10**6, 0, -1)
    beyond = np.cumsum(2 * (1 + 4 * np.pi**2 * k**2.0) ** -s)[::-1]
    odd = found.p % 2 == 1
    np.testing.assert_allclose(found.alpha[odd], beyond[found.p[odd] // 2], rtol=1e-3)


def test_without_a_kernel_the_fits_do_not_settle():
    found = studies.convergence(problem(s=0, n=10), 0, 301)
    assert np.isnan(found.distance).all() and found.step[-1] > 0.3
    assert found.diagonal[-1] == pytest.approx(301)


def test_kernel_section():
    t, truncated, whole = studies.kernel_section(CIRCLE, mn.Sobolev(1), 3)
    np.testing.assert_allclose(whole, np.cosh(0.5 - np.abs(t)) / (2 * np.sinh(0.5)))
    np.testing.assert_allclose(truncated, 1 + 2 * np.cos(2 * np.pi * t) / (1 + 4 * np.pi**2))


@pytest.mark.parametrize(("d", "sides"), [(1, [8, 16, 32]), (2, [6, 10, 14]), (3, [4, 6, 7])])
@pytest.mark.parametrize("s", [1, 2])
def test_the_mixed_worst_case_rate_is_s_minus_a_half_in_every_dimension(d, sides, s):
    basis, weight = mn.Fourier(d), mn.MixedSobolev(s)
    grids = [samplers.equispaced(basis.domain, side**d, None) for side in sides]
    worst = [
        studies.PowerFunction(basis, weight, X)(np.full((1, d), 0.5 / side - 0.5))[0]
        for X, side in zip(grids, sides, strict=True)
    ]
    assert -studies.slope(np.array(sides), np.array(worst)) == pytest.approx(s - 0.5, abs=0.03)
    assert studies.worst_case_exponent(weight, basis) == s - 0.5


@pytest.mark.parametrize(
    ("settings", "exponent", "ratio_power"),
    [
        ({"target": "analytic", "s": 2}, 1.5, 0),
        ({"target": "power", "r": 2.5, "s": 4}, 1.5, 2),
        ({"basis": "harmonics", "s": 2, "target": "analytic"}, 1, 0),
        ({"basis": "ntk", "target": "polynomial"}, 0.5, 0),
    ],
    ids=str,
)
def test_plateaus_fall_at_least_as_fast_as_predicted(settings, exponent, ratio_power):
    chosen = problem(sampler="low-discrepancy", **settings)
    prediction, found = studies.predict(chosen), studies.rates(chosen, [21, 34, 55, 89, 144, 233], 0)
    assert (prediction.exponent, prediction.mesh_ratio_power, prediction.objection) == (
        exponent,
        ratio_power,
        "",
    )
    assert studies.slope(found.h, found.plateau) > exponent
    assert studies.slope(found.h, found.worst_case) == pytest.approx(
        studies.worst_case_exponent(chosen.weight, chosen.basis), rel=0.25
    )


@pytest.mark.parametrize(
    ("settings", "objection"),
    [
        ({}, "too rough"),
        ({"s": 1, "noise": 0.1}, "exact data"),
        ({"basis": "legendre"}, "no rate"),
        ({"basis": "ntk", "target": "odd"}, "odd harmonics"),
    ],
    ids=str,
)
def test_unmet_hypotheses_are_named(settings, objection):
    assert objection in studies.predict(problem(**settings)).objection


def test_the_mixed_weight_wins_as_the_dimension_grows():
    found = studies.rates_by_dimension(1.25, 2, samplers.sparse_grid, [1, 2, 3], [16, 128], 0)
    assert ("isotropic", 3) not in found and found["mixed", 3].plateau[1] < found["mixed", 3].plateau[0]
    np.testing.assert_allclose(found["mixed", 1].plateau, found["isotropic", 1].plateau)
    assert found["mixed", 2].plateau[1] < found["isotropic", 2].plateau[1]


def test_near_optimal_interpolants():
    found = studies.near_optimal(problem(target="kink", s=1, n=15, sampler="jittered"), 0, 301)
    # |sin 2πx| has the coefficient 2√2 / (π(4m² − 1)) at frequency 2m.
    m = np.arange(76, 10**5)
    assert found.best[-1] == pytest.approx(np.sqrt(np.sum(8 / (np.pi * (4 * m**2 - 1)) ** 2.0)), rel=0.02)
    interpolating = found.p >= 15
    assert (found.corrected[interpolating] >= found.best[interpolating]).all()
    assert (
        found.corrected[-1] < 0.05 * found.minimum_norm[-1]
        and np.isnan(found.corrected[~interpolating]).all()
    )


def test_the_peak():
    found = studies.anatomy(RUNGE, 9, 100)
    assert found.p[found.smallest_singular_value.argmin()] == found.p[found.norm.argmax()] == 35
    assert (np.diff(found.training_error) <= 0).all() and (
        (found.training_error == 0) == (found.p >= 35)
    ).all()
    none, *ridged = studies.ridge_curves(RUNGE, 9, 100).values()
    assert none[34] > 100 and all(curve[34] < 0.5 for curve in ridged)


def test_a_training_error_lost_in_rounding_is_withheld():
    found = studies.anatomy(problem(n=205), 9, 205)
    known = found.training_error[np.isfinite(found.training_error)]
    assert np.isfinite(found.norm[-1]) and np.isnan(found.training_error[-2])
    assert len(known) > 30 and (known[1:] <= 1.01 * known[:-1]).all()  # as least squares must


def test_a_target_in_the_span_has_no_bias():
    found = studies.bias_variance(problem(target="polynomial", noise=0.1, s=1), 400, range(9, 109))
    spanned = (found.p >= 8) & (found.p <= 35)  # the last of its modes is cos 8πx
    assert not found.each_bias_squared[:, spanned].any() and (found.bias_squared[~spanned] > 1e-6).all()
    assert found.p[found.variance.argmax()] == 35


class Monomials(mn.Basis):
    """Far from orthonormal."""

    domain = mn.Interval()

    def modes(self, p):
        return mn.Modes(np.arange(p), np.arange(p) ** 2.0)

    def values(self, X, p):
        return X ** np.arange(p)


@pytest.mark.parametrize("ridge", [0, 1e-3])
@pytest.mark.parametrize("basis", [mn.Legendre(), Monomials()], ids=["orthonormal", "monomials"])
def test_bias_and_variance_against_pinv(basis, ridge):
    noisy = mn.Problem(basis, mn.Sobolev(1), mn.Formula("exp(2*x)"), 6, samplers.jittered, 0.1, ridge)
    found, X = studies.bias_variance(noisy, 14, [4]), noisy.points(4)
    nodes, weights = np.polynomial.legendre.leggauss(40)
    for p, bias, variance in zip(found.p, found.bias_squared, found.variance, strict=True):
        scale = noisy.weight.values(basis, p) ** -0.5
        stacked = np.vstack([basis.values(X, p) * scale, ridge**0.5 * np.eye(p)])
        cardinal = basis.values(nodes[:, None], p) * scale @ np.linalg.pinv(stacked)[:, :6]
        errors = cardinal @ np.exp(2 * X[:, 0]) - np.exp(2 * nodes)
        assert bias == pytest.approx(weights @ errors**2, rel=1e-3)
        assert variance == pytest.approx(0.01 * weights @ np.square(cardinal).sum(axis=1), rel=1e-3)


def test_bias_and_variance_add_up_to_the_mean_squared_error():
    noisy = problem(noise=0.1, q=2, n=12, sampler="chebyshev")  # the same samples for every seed
    found = studies.bias_variance(noisy, 50, [0])
    errors = studies.many_draws(noisy, [noisy.weight], 50, range(1500)).errors[:, 0, found.p - 1]
    np.testing.assert_allclose(found.total, np.mean(errors**2, axis=0), rtol=0.1)


def test_a_median_variance_outlasts_draws_beyond_float64():
    found = studies.bias_variance(problem(n=85, noise=0.1), 100, range(21))
    at_peak = found.each_variance[:, found.p == 85]
    assert np.isinf(at_peak).any() and found.variance[found.p == 85] == np.median(at_peak) < math.inf


def test_extended_precision_on_threads_gives_the_serial_values_and_restores_blas():
    crowded = problem(n=105)
    arguments = crowded, WEIGHTS[1:3], 160, range(24)
    serial = studies.many_draws(*arguments, extended=True).errors
    before = threadpool_info()
    with ThreadPoolExecutor(6) as threads:
        found = studies.many_draws(*arguments, extended=True, executor=threads).errors
        assert threadpool_info() == before
    np.testing.assert_array_equal(found, serial)


@pytest.mark.parametrize(
    "settings",
    [{"basis": name, "d": d} for name in ("fourier", "ntk") for d in mn.catalog.BASES[name].dimensions],
    ids=str,
)
def test_the_kernel_has_a_section_in_every_dimension(settings):
    chosen = problem(s=6, **settings)
    _, truncated, whole = studies.kernel_section(chosen.basis, chosen.weight, 2000)
    np.testing.assert_allclose(truncated, whole, atol=0.2 * whole.max())


@pytest.mark.parametrize(
    "settings",
    [
        {"s": 1},
        {"s": 1.25, "target": "kink"},
        {"s": 6, "target": "analytic", "n": 12},
        {"basis": "legendre", "s": 2},
        {"d": 2, "target": "analytic"},
        {"d": 2, "weight": "mixed", "s": 1, "target": "product"},
        {"basis": "harmonics", "s": 2},
        {"basis": "ntk", "target": "polynomial"},
    ],
    ids=str,
)
def test_the_band_contains_the_target(settings):
    chosen = problem(**settings)
    Z, f = chosen.basis.domain.spread(700), chosen.fit(math.inf, 1)
    norm = studies.target_norm(chosen.basis, chosen.weight, chosen.target)
    band = norm * studies.PowerFunction(chosen.basis, chosen.weight, f.X)(Z)
    errors = np.abs(f(Z) - chosen.target(Z))
    assert f.norm <= norm < math.inf and (errors <= band).all() and errors.max() > 1e-3 * band.max()


def test_power_function_and_norm_against_closed_forms():
    # With s = 1 the process is Markov, so only the two neighbouring samples matter.
    x = np.linspace(0.01, 0.29, 8)
    expected = np.sqrt(np.sinh(x) * np.sinh(0.3 - x) / np.sinh(0.3))
    np.testing.assert_allclose(
        studies.PowerFunction(CIRCLE, mn.Sobolev(1), [0, 0.3, -0.2])(x), expected, rtol=1e-9
    )
    kink = mn.targets.kink(CIRCLE.domain)
    assert studies.target_norm(CIRCLE, mn.Sobolev(1), kink) == pytest.approx(
        math.sqrt((1 + 4 * math.pi**2) / 2), rel=1e-3
    )
    assert studies.target_norm(CIRCLE, mn.Sobolev(1.5), kink) == math.inf


def test_landscape():
    problems = [replace(RUNGE, n=n) for n in (5, 20)]
    for row, each in zip(studies.landscape(problems, 3, 30), problems, strict=True):
        assert row[11] == pytest.approx(mn.error_norm(each.fit(12, 3), each.target))
