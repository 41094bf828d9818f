"""Links, saved files, scripts and exports."""

import csv
import html
import io
import json
import math
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from minnorm_app.figures import files
from minnorm_app.figures.script import script
from minnorm_app.session import links, saved
from minnorm_app.session.display import VIEWS
from minnorm_app.session.examples import example
from minnorm_app.session.setup import Setup
from minnorm_app.studies import study
from PIL import Image

import minnorm_core as mn
from minnorm_core.drawing.text import plain

from ..browser.driver import MINNORM
from ..marks import thorough
from .drawn import followed, main_figures, setup_of, study_figures

STORED = Path(__file__).parents[1] / "stored"
SIGNATURES = {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF", "csv": b"panel,series"}
ODD = mn.Dataset(
    mn.Interval(), [-1, 0, 0.5, 1], [1, 2, 3, 5], '"""\nraise SystemExit(1) #', ("$x^$", "=SUM(A1)")
)


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_stored_link_opens_whole():
    setup, problems = links.restore(dict(parse_qsl((STORED / "link.txt").read_text().strip())))
    shape = {
        "target": "formula",
        "formula": "abs(x) + (x > 0.5)",
        "sampler": "edited",
        "points": (-0.9, -0.25, 0.1, 0.125, 0.8),
    }
    experiment = mn.Experiment(basis="legendre", p=math.inf, s=1.5, noise=0.05, seed=12, q=2, **shape)
    display = {"theme": "dark", "lock": ["s"], "hide": ["noise", "ridge"], "band": "on", "mode": "present"}
    assert (setup, problems) == (
        Setup(experiment, pinned=mn.Experiment(n=20, p=7, ridge=1e-5)).changed(**display),
        [],
    )


def test_version_1_of_the_saved_file_opens_whole():
    X, y = [-0.5, -0.25, 0, 0.125, 0.25], [1, 2.5, 4, 3, 2]
    data = mn.Dataset(mn.Torus(1), X, y, "Tides", ("hour", "height (m)"), (12, 24))
    expected = Setup(mn.Experiment(n=4, p=9, s=2, seed=3, data=data), pinned=mn.Experiment(p=5))
    assert saved.load((STORED / "experiment-1.json").read_text()).setup == expected.changed(
        view="peak", draws=20
    )


@pytest.mark.parametrize("version", range(1, saved.VERSION + 1))
def test_every_version_has_a_sample_that_opens_with_all_it_holds(version):
    stored = json.loads((STORED / f"experiment-{version}.json").read_text())
    again = json.loads(saved.save(saved.load(json.dumps(stored)).setup))
    assert stored["version"] == version
    for part in ("settings", "table"):
        assert {name: again[part][name] for name in stored[part]} == stored[part]


def test_an_example_that_version_1_saved_is_still_that_example():
    setup = Setup().changed(data=example("magnetic"))
    record = json.loads(saved.save(setup)) | {"version": 1}
    del record["table"]["frame"], record["table"]["level"]
    assert saved.load(json.dumps(record)).setup == setup


def test_a_link_spells_out_the_defaults():
    assert links.texts(Setup()).keys() == mn.Experiment.kinds().keys() - {"points", "ids"} | {
        *("view", "draws", "band", "projection", "longitude", "latitude", "axis", "offset"),
        *("theme", "mode", "step", "answer"),
    }


@pytest.mark.parametrize("data", [None, ODD, example("magnetic"), example("seattle")], ids=range(4))
def test_saving_loses_nothing(data):
    experiment = mn.Experiment(s=0.1 + 0.2).changed(data=data)
    for pinned in (None, experiment, mn.Experiment().changed(data=ODD)):
        assert saved.load(saved.save(Setup(experiment, pinned=pinned))).setup == Setup(
            experiment, pinned=pinned
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "needs a newer minnorm"),
        ({"settings": {"n": 9e9}}, "n must be"),
        ({"table": 3}, "damaged"),
        ({"version": "1"}, "damaged"),
        ({"settings": {"sead": "3"}}, "“sead”. Is it “seed”"),
        ({"tabel": None}, "“tabel”. Is it “table”"),
        ({"settings": {"data": "own"}}, "table is missing"),
    ],
)
def test_a_file_is_never_opened_in_part(change, message):
    with pytest.raises(mn.InputError, match=message):
        saved.load(json.dumps(json.loads(saved.save(Setup())) | change))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"basis": "ntk", "p": math.inf, "noise": 0.1, "q": 2},
        {"target": "formula", "formula": "x² + π", "sampler": "edited", "points": (0, 0.1, 0.3)},
        {"sampler": "edited", "points": (0, 0.1, 0.3), "ids": (4, 0, 2), "noise": 0.2},
        {"data": ODD, "n": 3},
    ],
    ids=range(5),
)
def test_the_script_prints_the_numbers_on_the_page(changes, tmp_path):
    experiment = mn.Experiment().changed(**changes)
    (tmp_path / "it.py").write_text(script(experiment))
    lines = subprocess.check_output([sys.executable, tmp_path / "it.py"], text=True).splitlines()
    scene, fit = followed(experiment).snapshot
    shown = [scene.plateau, scene.layout.hole.radius, scene.layout.pair.radius, fit.error, fit.norm]
    np.testing.assert_allclose([float(line.split()[-1]) for line in lines], shown, rtol=1e-6)


@pytest.mark.parametrize("kind", files.FORMATS)
def test_a_users_column_names_stay_text_in_every_format(kind):
    content = files.as_file(main_figures(Setup().changed(data=ODD))[1:], kind)
    assert SIGNATURES[kind] in content[:400]
    if kind == "csv":
        assert {row["panel"] for row in rows(content)} == {"'=SUM(A1)", "pointwise error"}


def test_the_csv_holds_the_curve_to_the_last_digit():
    e = mn.Experiment()
    table = rows(files.as_file(main_figures(Setup(e))[:1], "csv"))
    curve = mn.error_curve(mn.Fourier(1), mn.Sobolev(1), *e.problem.draw(e.seed), e.problem.target, 400)
    np.testing.assert_allclose(
        [float(row["y"]) for row in table if row["series"] == "s = 1"], curve.error, rtol=1e-9
    )


def series(figure, panel=None):
    found = {}
    for row in rows(files.as_file([figure], "csv")):
        if panel in (None, row["panel"]):
            found.setdefault(row["series"], []).append([float(row[name] or "nan") for name in "xyz"])
    return {name: np.array(values) for name, values in found.items()}


def test_a_file_that_leaves_settings_out_says_so():
    file = json.dumps({"format": "minnorm", "version": 1, "settings": {"n": 9}, "table": None})
    setup, (notice,) = saved.load(file)
    assert setup.experiment.n == 9 and "seed" in notice


def test_the_csv_is_not_clipped_like_the_plot():
    setup = setup_of("n=35&p=35&s=1&q=2&noise=0.1")
    x, y, _ = series(main_figures(setup)[1], "value")["fit f_p"].T
    np.testing.assert_allclose(y, setup.experiment.problem.fit(35, 9)(x), atol=1e-4)
    assert np.abs(y).max() == pytest.approx(7.5e7, rel=0.02)


def test_the_csv_of_a_globe_is_in_longitude_and_latitude():
    setup = setup_of("basis=harmonics&projection=globe&longitude=100&target=analytic")
    found, problem = series(main_figures(setup)[1], "fit"), setup.experiment.problem

    def points(table):
        longitude, latitude = np.radians(table[:, :2].T)
        return np.c_[
            np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)
        ]

    np.testing.assert_allclose(found["value"][:, 2], problem.fit(73, 9)(points(found["value"])), atol=1e-10)
    np.testing.assert_allclose(points(found["samples"]), problem.points(9), atol=1e-12)


@pytest.mark.parametrize("view", VIEWS)
def test_every_tab_exports_all_that_its_legend_names(view):
    setup = setup_of(f"view={view}&n=8&draws=2&s=1&noise=0.01&target=analytic")
    for figure in main_figures(setup) if view == "explore" else study_figures(setup):
        curves = {plain(mark.label) for mark in figure.legend if mark.rows != ()}
        assert curves and curves <= series(figure).keys()
        text = " ".join(
            re.findall(
                r">([^<]+)</text>",
                html.unescape(files.as_file([figure], "svg").decode().replace("&lt;", "‹")),
            )
        )
        assert all(word.replace("<", "‹") in text for word in plain(figure.note).split())


def test_a_picture_keeps_the_zoom_and_has_300_dots_to_the_inch():
    figure = files.zoomed(main_figures(Setup())[1], [0.1, 0.14, 0, 1, 0.1, 0.14, 1e-6, 1])
    assert ">0.120<" in files.as_file([figure], "svg").decode()
    assert Image.open(io.BytesIO(files.as_file([figure], "png"))).info["dpi"][0] == pytest.approx(
        300, abs=0.1
    )


@pytest.mark.parametrize(("number", "kind"), [(1, "csv"), thorough(2, "pdf")])
def test_the_command_writes_the_papers_figures(number, kind, tmp_path):
    path = tmp_path / f"figure.{kind}"
    done = subprocess.run(
        [MINNORM, "figure", str(number), "-o", path, "--draws", "2"], capture_output=True, check=True
    )
    assert b"2/2" in done.stderr and SIGNATURES[kind] in path.read_bytes()[:400]
    if kind == "csv":
        plateaus = [
            mn.Experiment().problem.curves([mn.Sobolev(2)], 400, seed)[0].error[-1] for seed in (9, 10)
        ]
        mean = [
            row
            for row in rows(path.read_bytes())
            if (row["panel"], row["series"]) == ("n = 35, mean", "s = 2")
        ]
        assert float(mean[-1]["y"]) == pytest.approx(np.mean(plateaus))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("-o f.gif", "must end in"), ("-o no/f.pdf", "no folder"), ("--draws 0", "from 1 to")],
)
def test_the_command_refuses_before_it_computes(arguments, message, tmp_path):
    done = subprocess.run(
        [MINNORM, "figure", "2", *arguments.split()], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode and message in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("view", [view for view in list(VIEWS)[1:] if study(view).script])
def test_a_studys_script_runs(view, capsys):
    experiment = mn.Experiment(n=8, p=5, noise=0.1, q=2).changed(
        basis="tangent-sphere" if view == "width" else "fourier"
    )
    exec(script(experiment, study(view).script.format(draws=2)), {})
    assert re.search(r"\d\.\d", capsys.readouterr().out.splitlines()[-1])
