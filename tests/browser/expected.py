"""What the main view must plot, worked out with the library alone and compared point by point."""

import math

import numpy as np

from minnorm_core.drawing.text import number

from .driver import PATIENCE, eventually

FLOAT32 = 1e-7  # numbers travel in single precision


def shows(page, experiment, seconds=PATIENCE):
    """Wait until all three plots show this experiment."""
    problem, seed = experiment.problem, experiment.seed
    (X, y), domain = problem.draw(seed), problem.basis.domain
    (curve,) = problem.curves([problem.weight], 400, seed)
    f, error = _fit_and_error(experiment, extended=False)
    if math.isnan(error):
        f, error = _fit_and_error(experiment, extended=True)
    hole = domain.mesh_norm(X)

    def check():
        marks = page.marks("error")
        drawn = marks["readings"]["test error"][:400]
        assert len(drawn) == 400
        both = ~np.isnan(drawn + curve.error)
        assert both.sum() >= 0.9 * np.isfinite(curve.error).sum()
        np.testing.assert_allclose(drawn[both], curve.error[both], rtol=0.02, atol=1e-9)
        np.testing.assert_allclose(marks["marker"]["y"], error, rtol=1e-3, atol=1e-12)
        assert experiment.p == math.inf or marks["marker"]["x"] == experiment.p
        np.testing.assert_allclose(page.marks("geometry", 1)["now"]["y"][0], hole, rtol=1e-5)
        if domain.dim > 1:
            assert np.isfinite(page.marks("fit", 1)["fit"]["image"]).any() == bool(f)
        elif not experiment.data:
            _graph(page.marks("fit"), problem, f, X, y)

    eventually(check, seconds)


def _fit_and_error(experiment, extended):
    try:
        f = experiment.problem.fit(experiment.p, experiment.seed, extended)
    except ValueError:
        return None, math.nan
    return f, max(experiment.problem.error(f, experiment.seed), 1e-16)


def _graph(marks, problem, f, X, y):
    np.testing.assert_allclose(marks["samples"]["x"], X[:, 0], rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(marks["samples"]["y"], y, rtol=1e-6, atol=1e-9)
    _follows(marks["target"], problem.target, problem.basis.domain)
    if f is None:
        assert np.isnan(marks["fit"]["y"]).all()
    else:
        _follows(marks["fit"], f, problem.basis.domain, f.uncertainty)


def _follows(line, function, domain, uncertainty=0):
    """Each point lies on the function, given that x is rounded too. Far outside the picture, y is cut."""
    x, drawn = line["x"][:, None], line["y"]
    near = np.array([function(domain.confine(x * (1 + k * FLOAT32))) for k in (-1, 0, 1)])
    slack = 1e-5 * np.abs(near).max(axis=0) + np.ptp(near, axis=0) + 10 * uncertainty + 1e-9
    is_cut = (
        (np.abs(drawn) > 10)
        & ((drawn == drawn.max()) | (drawn == drawn.min()))
        & (near[1] / (drawn + 1e-300) > 1)
    )
    is_lost = np.isnan(drawn) & (np.abs(near[1]) < 1000 * uncertainty)
    assert len(x) >= 512 and ((np.abs(drawn - near[1]) <= slack) | is_cut | is_lost).all()


def shows_frame(page, experiment):
    """As `shows`, for a frame of a sweep: exact numbers, and a fit that is right to 1/4096 of the axis."""
    problem, seed = experiment.problem, experiment.seed
    f = problem.fit(experiment.p, seed)
    error = problem.error(f, seed)

    def check():
        marker = page.marks("error")["marker"]
        assert experiment.p == math.inf or marker["x"] == experiment.p
        np.testing.assert_allclose(marker["y"], error, rtol=1e-6)
        line = page.marks("fit")["fit"]
        height = 1.6 * np.ptp(np.append(problem.target(line["x"][:, None]), problem.draw(seed)[1]))
        wanted = f(line["x"][:, None])
        near = np.abs(wanted) < 3
        assert near.sum() > 300 and np.abs(line["y"] - wanted)[near].max() <= height / 4096
        assert page.tab.locator(".readout dd").first.inner_text() == number(error)

    eventually(check)
