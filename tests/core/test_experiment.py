"""Experiments, and the draws that links depend on."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minnorm_app.session.setup import Setup

from minnorm_core import Experiment, InputError, catalog

PINNED = json.loads((Path(__file__).parents[1] / "stored" / "draws.json").read_text())


@pytest.mark.parametrize("case", PINNED, ids=lambda case: "-".join(map(str, case["settings"].values())))
def test_draws_never_change(case):
    X, y = Experiment(n=9, noise=0.5).changed(**case["settings"]).problem.draw(seed=7)
    np.testing.assert_allclose(np.append(X[-1], y[-1]), case["last"], rtol=0, atol=1e-12)


def test_every_sampler_and_target_is_pinned():
    for menu, table in [("sampler", catalog.SAMPLERS), ("target", catalog.TARGETS)]:
        assert {case["settings"].get(menu) for case in PINNED} >= table.keys() - {"edited"}


def test_uniform_points_are_numpys():
    np.testing.assert_allclose(
        Experiment().problem.points(3)[:, 0], np.random.default_rng(3).uniform(-0.5, 0.5, 35)
    )


@pytest.mark.parametrize(
    ("basis", "sampler"),
    [
        ("fourier", "uniform"),
        ("legendre", "clustered"),
        ("harmonics", "uniform"),
        ("harmonics", "low-discrepancy"),
        ("ntk", "antipodal"),
    ],
)
def test_raising_n_keeps_the_points_and_their_noise(basis, sampler):
    few, many = (
        Experiment().changed(basis=basis, sampler=sampler, n=n, noise=0.3).problem.draw(5) for n in (11, 40)
    )
    np.testing.assert_array_equal(few[0], many[0][:11])
    np.testing.assert_array_equal(few[1], many[1][:11])


TEXTS = st.one_of(
    st.text(max_size=6),
    st.sampled_from(
        [
            *catalog.BASES,
            *catalog.WEIGHTS,
            *catalog.TARGETS,
            *catalog.SAMPLERS,
            "inf",
            "nan",
            "²",
            "5?x",
            "1e999",
        ]
    ),
    st.integers(-2, 9).map(str),
)


@given(st.lists(st.dictionaries(st.sampled_from(list(Experiment.kinds())), TEXTS), max_size=4))
def test_any_text_leaves_a_valid_experiment_that_survives_a_round_trip(queries):
    setup = Setup()
    for query in queries:
        setup = setup.read(query)[0]
        assert Setup().read(setup.experiment.as_text()) == (setup, [])
        assert len(setup.experiment.problem.points(setup.experiment.seed))


def test_a_bad_value_is_reported_and_the_others_apply():
    setup, problems = Setup().read(
        {"n": "²", "p": "inf", "basis": "NTK", "sampler": "chebyshev", "seed": "4"}
    )
    assert setup.experiment == Experiment(basis="ntk", d=3, weight="ntk", p=float("inf"), seed=4)
    assert ["chebyshev does not apply" in problems[0], "n must be a whole number" in problems[1]] == [
        True,
        True,
    ]
    with pytest.raises(InputError, match="d must be from 3 to 8"):
        Experiment(basis="harmonics")
