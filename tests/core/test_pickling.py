"""Every fit and every result can be sent to another process, or kept."""

import math
import pickle

import numpy as np
import pytest

import minnorm_core as mn
from minnorm_core import catalog, studies

SPACES = [{"basis": name} for name in catalog.BASES] + [{"d": 3}, {"d": 2, "weight": "mixed"}]


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("p", [5, math.inf])
@pytest.mark.parametrize("space", SPACES, ids=str)
def test_fits(space, p):
    problem = mn.Experiment(n=10).changed(**space).problem
    f, Z = problem.fit(p, 0), problem.basis.domain.spread(20)
    np.testing.assert_array_equal(again(f)(Z), f(Z))


@pytest.mark.parametrize("n", [9, 501])
@pytest.mark.parametrize("target", [mn.Formula("x^2"), lambda X: X[:, 0] ** 2], ids=["formula", "lambda"])
def test_curves(target, n):
    (curve,) = mn.Problem(mn.Fourier(1), mn.Sobolev(1), target, n).curves([mn.Sobolev(1)], 20, 0)
    assert again(again(curve)).plateau == curve.plateau > 0


def test_studies():
    experiment = mn.Experiment(n=8, noise=0.1)
    problem = experiment.problem
    results = [
        studies.many_draws(problem, [problem.weight], 20, [0]),
        studies.bias_variance(problem, 20, [0]),
        studies.rates(problem, [8], 0),
        *(study(problem, 0, 20) for study in (studies.anatomy, studies.convergence, studies.near_optimal)),
    ]
    for result in results:
        np.testing.assert_equal(vars(again(result)), vars(result))
    power = studies.PowerFunction(problem.basis, problem.weight, problem.points(0))
    assert again(power).maximum() == power.maximum() and again(experiment) == experiment
