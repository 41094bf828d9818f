"""The corrections to the paper that docs/mathematics.md lists."""

import math

import numpy as np
import pytest

import minnorm_core as mn

CIRCLE, NTK = mn.Fourier(1), mn.NTKHarmonics(3)


def test_three_coplanar_antipodal_pairs_are_not_a_sampling_set():
    coplanar = np.array([[1, 0, 0], [0, 1, 0], [0.6, 0.8, 0]])
    with pytest.raises(mn.InputError, match="linearly dependent"):
        mn.sampling_number(NTK, np.vstack([coplanar, -coplanar]))
    X = np.vstack([np.eye(3), -np.eye(3)])
    assert mn.fit(NTK, mn.NTKWeight(), X, np.arange(6), mn.sampling_number(NTK, X)).interpolates


@pytest.mark.parametrize("n", [100, 400])
def test_the_ntk_cannot_learn_xyz(n):
    target = mn.targets.odd(NTK.domain)
    f = mn.Problem(NTK, mn.NTKWeight(), target, n).fit(math.inf, seed=0)
    assert 1 < mn.error_norm(f, target, 2) / math.sqrt(27 * 4 * math.pi / 105) < 1.5


def test_sampling_number_on_the_circle():
    assert mn.sampling_number(CIRCLE, (np.arange(200) + 0.5) / 200) == 201
    assert mn.sampling_number(CIRCLE, np.arange(200) / 200) == 200
    assert mn.sampling_number(CIRCLE, (np.arange(201) + 0.5) / 201) == 201


def test_without_full_rank_the_weight_matters_though_the_fit_does_not_interpolate():
    X = np.c_[[-0.4, -0.1, 0.15, 0.3], np.full(4, 0.2)]
    fits = [mn.fit(mn.Fourier(2), mn.Sobolev(s), X, [1, 0, 2, -1], 9) for s in (0, 2)]
    assert not any(f.interpolates for f in fits)
    np.testing.assert_allclose(fits[0](X), fits[1](X))
    assert abs(fits[0]([[0, -0.3]]) - fits[1]([[0, -0.3]])) > 0.1


def test_the_unweighted_fit_vanishes_in_l2_but_not_uniformly():
    problem = mn.Problem(CIRCLE, mn.Sobolev(0), mn.targets.runge(CIRCLE.domain), 20, mn.samplers.jittered)
    near, far = (problem.fit(p, seed=0) for p in (400, 6400))
    assert far.norm == pytest.approx(near.norm / 4, rel=0.05)
    # Beside a sample near the top, the fit is a sinc, whose first trough is at −0.217.
    assert mn.error_norm(far, problem.target) == pytest.approx(1.217, abs=0.05)


@pytest.mark.parametrize(
    ("name", "r"), [("runge", 0), ("kink", 0), ("jump", 0), ("power", 0.75), ("power", 2)]
)
def test_targets_have_their_stated_smoothness(name, r):
    target = mn.catalog.TARGETS[name].make(CIRCLE.domain, r)
    power = np.abs(np.fft.rfft(target((np.arange(2**18)[:, None] + 0.5) / 2**18 - 0.5))) ** 2
    # In W^s just below `smoothness`, the energy of an octave falls like 4^−smoothness.
    assert math.log(power[128:256].sum() / power[256:512].sum(), 4) == pytest.approx(
        target.smoothness, abs=0.03
    )
