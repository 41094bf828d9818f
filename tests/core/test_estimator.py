"""The scikit-learn estimator, the box, and choosing by leave-one-out."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import minnorm_core as mn
from minnorm_core.estimator import MinNormRegressor

RNG = np.random.default_rng(0)
HOURS = RNG.uniform(0, 72, 50)
TIDE = 100 + np.sin(HOURS * np.pi / 12) + 0.1 * RNG.standard_normal(50)


@parametrize_with_checks([MinNormRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_library_imports_without_its_extras():
    code = "import sys, minnorm_core; print({'sklearn', 'pandas', 'python_calamine'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("length", [1, 1 / 16, 1 / 512])
def test_the_kernel_of_the_box_is_its_series(length):
    X, weight = mn.Box(2).spread(9), mn.BoxSobolev(2.5, gamma=(0.3, 7), length=length)
    k = np.arange(1, 200_000)
    variances = ((1 + (np.pi * length * k) ** 2) / (1 + (np.pi * length) ** 2)) ** -2.5
    waves = [np.cos(np.pi * np.outer(x + 0.5, k)) for x in X.T]
    expected = np.prod(
        [1 + 2 * g * (c * variances) @ c.T for g, c in zip(weight.gamma, waves, strict=True)], axis=0
    )
    for size in (0, 1, 50):
        split = weight.kernel(mn.Cosine(2)).split(size)
        A = mn.Cosine(2).values(X, len(split.head))
        found = (A * split.head) @ A.T + split.tail_matrix(X, X)
        np.testing.assert_allclose(found, expected, atol=1e-9 * expected.max())


@pytest.mark.parametrize("d", [1, 2])
def test_the_largest_hole_in_a_box(d):
    box = mn.Box(d)
    for X in (box.spread(30), box.spread(30)[2:] / 3, np.zeros((1, d))):
        grid = box.grid(1024).points
        sampled = box.distance(grid, X[box.nearest(X, grid)]).max()
        assert sampled - 1e-6 <= box.mesh_norm(X) <= sampled + 0.002


@pytest.mark.parametrize("p", [7, 60, math.inf])
def test_scores_are_those_of_leave_one_out(p):
    X, y = np.append(HOURS, HOURS[:3]) / 24, np.append(TIDE, TIDE[:3] + 0.1)
    weights, ridges = [mn.Sobolev(s) for s in (0.5, 1, 3, 6)], 10.0 ** np.arange(-18, 2, 3)
    scores = mn.leave_one_out_scores(mn.Fourier(1), weights, X, y, p, ridges)
    assert np.isnan(scores[0]).all() == (p == math.inf) and np.isfinite(scores[1:, 3:]).all()
    for i, j in np.argwhere(np.isfinite(scores)):
        residuals = mn.leave_one_out(mn.Fourier(1), weights[i], X, y, p, ridges[j])
        assert scores[i, j] == pytest.approx(np.sqrt(np.mean(residuals**2)), rel=0.01)


@pytest.mark.parametrize("p", [9, math.inf])
def test_it_is_the_librarys_fit_and_the_matching_process(p):
    model = MinNormRegressor("periodic", period=24, s=2, ridge=1e-4, p=p).fit(HOURS, TIDE)
    Z, y = np.linspace(-24, 24, 7), TIDE - TIDE.mean()
    k = np.arange(1, 5 if p == 9 else 5000)

    def kernel(a, b):
        return (
            1 + 2 * np.cos(np.pi / 12 * (a[:, None] - b)[..., None] * k) @ (1 + (2 * np.pi * k) ** 2) ** -2.0
        )

    G = np.linalg.inv(kernel(HOURS, HOURS) + 1e-4 * np.eye(50))
    variance = (kernel(Z, Z) - kernel(Z, HOURS) @ G @ kernel(HOURS, Z)).diagonal() + 1e-4
    mean, deviation = model.predict(Z, return_std=True)
    np.testing.assert_allclose(mean - TIDE.mean(), kernel(Z, HOURS) @ G @ y, atol=1e-6)
    np.testing.assert_allclose(deviation, np.sqrt(variance * (y @ G @ y) / 50), rtol=1e-4)


@pytest.mark.parametrize("domain", ["box", "interval", "periodic"])
def test_units_do_not_matter_and_no_ridge_interpolates(domain):
    X = HOURS[:, None]
    plain = MinNormRegressor(domain).fit(X, TIDE).predict(X)
    scaled = MinNormRegressor(domain).fit(1e6 + 3600 * X, 1e9 * TIDE - 5).predict(1e6 + 3600 * X)
    np.testing.assert_allclose((scaled + 5) / 1e9, plain, atol=1e-4)
    np.testing.assert_allclose(MinNormRegressor(domain, ridge=0).fit(X, TIDE).predict(X), TIDE, atol=1e-4)


def test_dates_several_outputs_and_pickles():
    dates = np.datetime64("2020-01-01") + np.arange(0, 1400, 9).astype("timedelta64[D]")
    season = np.cos(np.arange(0, 1400, 9) * 2 * np.pi / 365.25)
    model = MinNormRegressor("periodic").fit(dates, np.column_stack([season, 3 - season]))
    mean, deviation = pickle.loads(pickle.dumps(model)).predict(np.array(["2031-07-02"], "M8[D]"), True)
    np.testing.assert_allclose(mean, [[-1, 4]], atol=0.01)
    assert deviation.shape == (1, 2) and model.s_.shape == (2,)
    with pytest.raises(mn.InputError, match="must hold dates"):
        model.predict([[3.0]])


@pytest.mark.parametrize("span", [1, 180])
def test_the_globe_and_a_region_of_it(span):
    places = np.random.default_rng(1).uniform(-1, 1, (300, 2)) * [span / 2, span]
    field = np.cos(np.pi * places[:, 0] / span) * np.sin(np.pi * places[:, 1] / span)
    assert MinNormRegressor("globe").fit(places[:150], field[:150]).score(places[150:], field[150:]) > 0.99
    with pytest.raises(mn.InputError, match="latitude within"):
        MinNormRegressor("globe").fit(places + 100, field)


def test_in_a_pipeline_it_beats_a_gaussian_process_on_friedmans_problem():
    X, y = make_friedman1(200, 6, noise=0.5, random_state=1)
    process = GaussianProcessRegressor(ConstantKernel() * Matern() + WhiteKernel(), normalize_y=True)
    own, theirs = (
        -cross_val_score(
            make_pipeline(StandardScaler(), each), X, y, cv=3, scoring="neg_root_mean_squared_error"
        ).mean()
        for each in (MinNormRegressor(), process)
    )
    assert own < 0.9 * theirs
