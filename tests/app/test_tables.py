"""Tables as people save them."""

import datetime
import io

import numpy as np
import openpyxl
import pytest
from minnorm_app.session.examples import example
from minnorm_app.tables import arrange, read_table

import minnorm_core as mn

CLEAN = "x,y\n0.5,1.25\n1.5,-2\n2.5,1200.5\n4.5,4\n"


def read(content, shape="", **choices):
    table = read_table(content.encode() if isinstance(content, str) else content, "t")
    return arrange.arranged(table, arrange.Plan(**vars(arrange.guess(table, shape)) | choices))


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200.5", '"1,200.5"').replace("-", "−"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Results, 2024\n\n" + CLEAN.replace("\n1.5", "\n,\n\n1.5"),
        CLEAN.replace("-2", "(2)").replace("x,y", "x,y\nm,kg"),
        CLEAN.removeprefix("x,y\n"),
        workbook([["My results"], [], ["x", "y"], [0.5, 1.25], [1.5, -2], [], [2.5, 1200.5], [4.5, 4]]),
    ],
    ids=range(10),
)
def test_every_spelling_gives_the_same_rows(content):
    found = read(content)
    assert found.dataset.X[:, 0].tolist() == [-1, -0.5, 0, 1]
    assert found.dataset.y.tolist() == [1.25, -2, 1200.5, 4] and not found.skipped


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d %b %Y", "%Y-%m-%dT00:00:00", None]
)
def test_dates(form):
    days = [datetime.datetime(2023, 1, 1) + datetime.timedelta(k) for k in (0, 73, 292)]
    rows = [[day.strftime(form) if form else day, i] for i, day in enumerate(days)]
    content = "\n".join(f"{day},{i}" for day, i in rows) if form else workbook(rows)
    np.testing.assert_allclose(read(content).dataset.X[:, 0], [-0.5, -0.3, 0.3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "d,v\n01/02/2024,1\n03/04/2024,2\n05/06/2024,3",
            "Line 2: the date “01/02/2024” can be read day first",
        ),
        ("x;y\n1;1,234\n2;2,345\n3;5", "Line 2: “1,234” may have a decimal mark or a thousands mark"),
        ("x,y\n1,2\n1,3\n1,4", "Every row has the same “x”"),
        ("x,y\n1,2\n2,n/a\n3,", "At least 3 usable rows"),
        ("only words\nhere", "No row has two numbers"),
        (CLEAN.encode("utf-16"), "Save it as CSV UTF-8"),
        (b"PK\x03\x04 broken", "cannot be read as an xlsx"),
        ("1,2\n" * 100_001, "at most 100,000 rows"),
        (b"1" * (5 * 2**20 + 1), "at most 5 MB"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(mn.InputError, match=message):
        read(content)


def test_rows_that_are_left_out_are_counted_by_reason():
    assert read(CLEAN + "5,\n6,high\n7,8,9\n").skipped == {
        "there are more cells than columns": [8],
        "“y” is empty": [6],
        "“y” is not a number": [7],
    }


def test_a_period_joins_the_ends():
    X = read("0,1\n90,2\n180,3\n360,1", "periodic", period=360).dataset.X
    assert X[:, 0].tolist() == [-0.5, -0.25, 0, -0.5]


def test_poles_the_date_line_and_repeats():
    data = read("v,Longitude,LAT\n1,180,0\n3,-180,0\n5,10,90\n5,-70,90\n7,0,-90\n9,90,0").dataset
    np.testing.assert_allclose(
        data.X[[0, 2, 4, 5]], [[-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0]], atol=1e-15
    )
    f = mn.fit(mn.Harmonics(3), mn.Sobolev(2), data.X, data.y, 30)
    np.testing.assert_allclose(f(data.X), [2, 2, 5, 5, 7, 9])
    assert not f.interpolates


def test_the_error_comes_from_the_rows_that_do_not_train():
    data = example("seattle")
    problem = mn.Experiment(data=data, q=2).problem
    f, rest = problem.fit(7, 3), ~np.isin(data.X[:, 0], problem.points(3))
    assert rest.sum() == 365 - 35
    assert problem.error(f, 3) == pytest.approx(np.sqrt(np.mean((f(data.X[rest]) - data.y[rest]) ** 2)))


def test_the_magnetic_field_is_weakest_over_south_america():
    data = example("magnetic")
    x, y, z = data.X[data.y.argmin()]
    assert (
        21 < data.y.min() < 23
        and -35 < np.degrees(np.arcsin(z)) < -20
        and -70 < np.degrees(np.arctan2(y, x)) < -50
    )
