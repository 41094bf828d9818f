"""What the main view must plot, worked out with the library alone."""

import math

import numpy as np

import minnorm_core as mn

from .driver import eventually


def close(found, expected, scale=None):
    """Equal up to the float32 in which the numbers travel."""
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-6 * (scale or 1e-6))


def shows(page, experiment, seconds=30):
    """Wait until all three plots show this experiment."""
    problem = experiment.problem
    (X, y), domain = problem.draw(experiment.seed), problem.basis.domain
    curve = mn.error_curve(problem.basis, problem.weight, X, y, problem.target, 400, problem.q, problem.ridge)
    try:
        f = problem.fit(experiment.p, experiment.seed)
    except ValueError:
        f = None
    error = max(mn.error_norm(f, problem.target, problem.q), 1e-16) if f else math.nan
    hole = domain.mesh_norm(X)

    def check():
        *_, marker, readings = [None, None, *page.marks("error")]
        assert readings and len(readings["p"]) >= 400
        both = ~np.isnan(readings["current weight"][:400] + curve.error)
        assert both.sum() >= 0.9 * np.isfinite(curve.error).sum()
        np.testing.assert_allclose(
            readings["current weight"][:400][both], curve.error[both], rtol=0.011, atol=1e-9
        )
        np.testing.assert_allclose(marker["y"], error, rtol=1e-3, atol=1e-12)
        assert experiment.p == math.inf or marker["x"] == experiment.p
        close(page.marks("geometry", 1)[-2]["y"][0], hole)
        if domain.dim == 1:
            _graph(page.marks("fit"), problem, f, X, y)
        else:
            assert np.isfinite(page.marks("fit", 1)[0]["image"]).any() == bool(f)

    eventually(check, seconds)


def _graph(marks, problem, f, X, y):
    target, fit, samples = marks[-4], marks[-2], marks[-1]
    close(samples["x"], X[:, 0], 1)
    close(samples["y"], y, 1)
    x = fit["x"][:, None]
    assert np.median(np.abs(target["y"] - problem.target(x))) < 1e-5
    if f is None:
        assert np.isnan(fit["y"]).all()
    else:
        expected = f(x)
        assert np.median(np.abs(fit["y"] - expected)) < 1e-4 * max(1, np.abs(expected).max())
