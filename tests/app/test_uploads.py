"""From an upload to a tuned fit, and to predictions in the table's own units."""

import csv
import io
import math

import numpy as np
import pytest
from minnorm_app.compute import tuning, uploads
from minnorm_app.figures import predictions
from minnorm_app.session import saved
from minnorm_app.session.examples import example
from minnorm_app.session.setup import Setup
from minnorm_app.session.transfers import pack

import minnorm_core as mn
from minnorm_core.tables.values import Spelling

from .drawn import followed, main_figures

RNG = np.random.default_rng(0)
DAYS = np.datetime64("2019-06-01") + np.arange(0, 1500, 15).astype("timedelta64[D]")
SERIES = "=when,level\n" + "".join(
    f"{day},{1000 + k / 10 + 0.05 * RNG.normal()}\n" for k, day in enumerate(DAYS)
)
PLACES = RNG.uniform([50, -6], [58, 2], (90, 2)).round(3)
REGION = "lat,lon,K\n" + "".join(f"{a},{b},{340 - a + b / 2 + 0.1 * RNG.normal()}\n" for a, b in PLACES)


def opened(text, fixed=(), **choices):
    reading = uploads.read(uploads.Upload(pack(text), "t", len(text), **choices), mn.Experiment(), fixed)
    return Setup().changed(**reading.found.changes)


def rows(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def predicted_at(setup, text):
    return rows(predictions.at_positions(setup.experiment, pack(text), len(text), Spelling()))


@pytest.mark.parametrize(("text", "noise"), [(SERIES, 0.05), (REGION, 0.1)], ids=["series", "region"])
def test_an_upload_opens_tuned(text, noise):
    experiment = opened(text).experiment
    assert experiment.ridge > 0 and experiment.p == math.inf
    follower = followed(experiment)
    assert follower.snapshot.fit.error < 1.6 * noise
    lowest = np.nanmin(tuning.scores.of(experiment).run().value.table)
    assert follower.curves.own.left_out_at_infinity == pytest.approx(lowest, rel=0.01)


def test_what_a_link_fixes_is_not_tuned():
    experiment = opened(SERIES, fixed=("s", "n")).experiment
    assert (experiment.s, experiment.n) == (3, 35) and experiment.ridge > 0


def test_tuning_helps_on_seattle_for_most_seeds():
    ratios = []
    for seed in range(10):
        plain = mn.Experiment(data=example("seattle"), n=100, p=math.inf, q=2, seed=seed)
        errors = [
            e.problem.error(e.problem.fit(e.p, seed), seed)
            for e in (plain.changed(**tuning.tuned(plain, ())), plain)
        ]
        ratios.append(errors[0] / errors[1])
        assert errors[0] < 3.8
    assert np.median(ratios) < 0.7


def test_the_curve_that_is_drawn_is_leave_one_out():
    setup = Setup().changed(data=example("seattle"), q=2, ridge=1e-6)
    problem = setup.experiment.problem
    X, y = problem.draw(9)
    drawn = main_figures(setup)[0].charts[0]["left out"].data["y"]
    for p in (3, 35, 200):
        fits = (
            mn.fit(problem.basis, problem.weight, np.delete(X, j, 0), np.delete(y, j), p, 1e-6)
            for j in range(35)
        )
        assert drawn[p - 1] == pytest.approx(
            np.sqrt(np.mean([(f(X[[j]]) - y[j]) ** 2 for j, f in enumerate(fits)]))
        )


def test_predictions_are_in_the_tables_dates_and_units():
    setup = opened(SERIES)
    header, *grid = rows(predictions.on_a_grid(setup.experiment))
    assert header == ["'=when", "predicted level"] and len(grid) >= 300
    days = (np.array([row[0] for row in grid], "M8[D]") - DAYS[0]).astype(int)
    np.testing.assert_allclose([float(row[1]) for row in grid], 1000 + days / 150, atol=0.1)
    _, inside, outside = predicted_at(setup, "16.6.2019\n1.1.2050")
    assert inside[0] == "2019-06-16" and float(inside[1]) == pytest.approx(1000.1, abs=0.1)
    assert outside == ["2050-01-01", "", predictions.OUTSIDE]
    with pytest.raises(mn.InputError, match="Give dates"):
        predicted_at(setup, "1\n2")
    fit = main_figures(setup)[1].charts[0]
    assert fit.x.label == "year" and fit.x.limits[0] == pytest.approx(2019.41, abs=0.01)
    np.testing.assert_allclose(fit["fit"].data["y"][[0, -1]], [1000, 1009.9], atol=0.1)


def test_a_region_is_a_map_with_its_coast_and_is_saved_whole():
    setup = opened(REGION)
    assert saved.load(saved.save(setup)).setup == setup
    _, row = predicted_at(setup, "name;LON;lat\nYork;1°05′W;53,96")
    assert float(row[2]) == pytest.approx(340 - 53.96 - 0.54, abs=0.15)
    coast = main_figures(setup)[1].charts[1]["coast"].data
    lands_end, inland = setup.experiment.data.frame.place([[50.07, -5.71], [52.5, -1.9]])
    distances = [np.nanmin(np.hypot(coast["x"] - x, coast["y"] - y)) for x, y in (lands_end, inland)]
    assert distances[0] < 0.01 < 0.05 < distances[1]


@pytest.mark.parametrize("name", ["seattle", "magnetic"])
def test_a_table_without_a_frame_predicts_too(name):
    data = example(name)
    bare = mn.Dataset(data.domain, data.X, data.y, "bare", data.labels, data.units)
    own, plain = (
        rows(predictions.on_a_grid(mn.Experiment().changed(data=each, p=5))) for each in (data, bare)
    )
    assert np.mean([float(row[-1]) for row in plain[1:]]) == pytest.approx(
        np.mean([float(row[-1]) for row in own[1:]]), rel=0.01
    )


def test_the_error_comes_from_the_rows_that_do_not_train():
    data = example("seattle")
    problem = mn.Experiment(data=data, q=2).problem
    f, rest = problem.fit(7, 3), ~np.isin(data.X[:, 0], problem.points(3))
    assert rest.sum() == 365 - 35
    assert problem.error(f, 3) == pytest.approx(np.sqrt(np.mean((f(data.X[rest]) - data.y[rest]) ** 2)))


def test_the_magnetic_field_is_weakest_over_south_america():
    data = example("magnetic")
    x, y, z = data.X[data.y.argmin()]
    assert 21 < data.y.min() < 23
    assert -35 < np.degrees(np.arcsin(z)) < -20 and -70 < np.degrees(np.arctan2(y, x)) < -50
