"""The cache."""

import numpy as np
from minnorm_app.compute import results
from minnorm_app.compute.cache import Cache

import minnorm_core as mn


def test_the_least_recently_used_results_leave_first():
    cache = Cache(3_500_000)
    for key in "abc":
        cache.put(key, np.zeros(125_000))
    cache.get("a")
    cache.put("d", np.zeros(125_000))
    assert 3_000_000 < cache.bytes <= 3_500_000
    assert [cache.get(key) is None for key in "abcd"] == [False, True, False, False]


def test_a_table_in_a_key_counts_by_its_bytes():
    table, cache = mn.Dataset(mn.Torus(1), np.linspace(0, 0.9, 100_000), np.zeros(100_000)), Cache(10**8)
    cache.put(results.cells.of(mn.Experiment(data=table)), 1)
    assert cache.bytes > 1_600_000


def test_a_result_is_keyed_by_the_settings_that_it_names():
    e = mn.Experiment()
    assert (
        results.cells.of(e)
        == results.cells.of(e.changed(s=1, p=3, noise=0.1))
        != results.cells.of(e.changed(seed=1))
    )
