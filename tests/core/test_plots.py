"""`.plot()` gives HoloViews objects that hold the result's own numbers."""

import math
import subprocess
import sys

import holoviews as hv
import numpy as np
import pytest
from matplotlib.colors import to_hex

import minnorm_core as mn
from minnorm_core import studies
from minnorm_core.drawing import Axis, Chart, Figure, marks
from minnorm_core.drawing.elements import overlay
from minnorm_core.drawing.theme import LIGHT

PROBLEM = mn.Experiment(n=12, noise=0.1).problem
RESULTS = {
    "fit": lambda: PROBLEM.fit(30, 1),
    "map": lambda: mn.Experiment(basis="harmonics", d=4).problem.fit(math.inf, 1),
    "curve": lambda: PROBLEM.curves([PROBLEM.weight], 50, 1)[0],
    "many_draws": lambda: studies.many_draws(PROBLEM, [mn.Sobolev(1), mn.Sobolev(2)], 50, range(5)),
    "anatomy": lambda: studies.anatomy(PROBLEM, 1, 50),
    "ridge_curves": lambda: studies.ridge_curves(PROBLEM, 1, 50),
    "bias_variance": lambda: studies.bias_variance(PROBLEM, 50, range(3)),
    "convergence": lambda: studies.convergence(PROBLEM, 1, 50),
    "kernel_section": lambda: studies.kernel_section(PROBLEM.basis, PROBLEM.weight, 5),
    "rates": lambda: studies.rates(PROBLEM, [8, 16, 32], 1),
    "by_dimension": lambda: studies.rates_by_dimension(2, 2, mn.samplers.uniform, [1, 2], [8, 16], 1),
    "near_optimal": lambda: studies.near_optimal(PROBLEM, 1, 50),
    "more_data": lambda: studies.more_data(PROBLEM, 7, [3, 7, 20], range(2)),
    "training": lambda: studies.training(PROBLEM, 1, 30),
    "networks": lambda: studies.networks(
        mn.Experiment().changed(basis="tangent-sphere", n=8).problem, 1, [4, 8], 0
    ),
    "overfitting": lambda: studies.overfitting(0.5, [0], [8, 16]),
    "landscape": lambda: studies.landscape([PROBLEM, PROBLEM], 1, 20),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_plots_in_both_backends(name):
    result = RESULTS[name]()
    assert isinstance(result.plot(), hv.Overlay | hv.Layout)
    assert hv.render(result.plot(), backend="bokeh").references()
    assert hv.render(result.plot(backend="matplotlib"), backend="matplotlib").axes


def test_the_plots_hold_the_numbers():
    curve, f = RESULTS["curve"](), RESULTS["fit"]()
    np.testing.assert_array_equal(curve.plot().Error.Test_error.array(), np.c_[curve.p, curve.error])
    x, y = f.plot().Fit.Fit.array().T
    np.testing.assert_allclose(y, f(x))


def test_importing_the_library_loads_no_plotting_or_extended_precision():
    script = "import sys, minnorm_core; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"holoviews", "bokeh", "matplotlib", "pandas", "flint", "simpleeval", "threadpoolctl"} & set(
        loaded
    )


def test_a_band_has_its_own_colour_in_a_file():
    band = marks.band("band", [0, 1], [0, 0], [1, 1], "hole")
    figure = Figure("", (Chart((band,), Axis("x", (0, 1)), Axis("y", (0, 1))),))
    drawn = hv.render(overlay(figure.charts[0], LIGHT, "matplotlib"), backend="matplotlib")
    assert to_hex(drawn.axes[0].collections[0].get_facecolor()[0]) == LIGHT.colour("hole").lower()
