"""Tables as people save them. The files in tests/tables are made up, and each stands for a kind."""

import datetime
import io
import json
import random
import re
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import minnorm_core as mn
from minnorm_core.tables.frames import Region

FOLDER = Path(__file__).parents[1] / "tables"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
CLEAN = "x,y\n0.5,1.25\n1.5,-2\n2.5,1200.5\n4.5,4\n"


def read(content, *args, **choices):
    return mn.read_table(content.encode() if isinstance(content, str) else content, *args, **choices)


def workbook(*sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for rows, sheet in zip(sheets, [book.active, *(book.create_sheet() for _ in sheets[1:])], strict=True):
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def rewritten(content, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return out.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file(name):
    expected = EXPECTED[name]
    if "refusal naming" in expected:
        with pytest.raises(mn.InputError, match=expected["refusal naming"]):
            mn.read_table(FOLDER / name)
        return
    table = mn.read_table(FOLDER / name, **expected.get("choose", {}))
    found = {"kind": table.kind, "names": table.names, "x": table.X.tolist(), "y": table.y.tolist()}
    found["dates"] = list(map(str, table.X))
    compared = found.keys() & expected.keys()
    assert {key: found[key] for key in compared} == {key: expected[key] for key in compared}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200.5", '"1,200.5"').replace("-", "−"),
        "\ufeff" + CLEAN.replace("\n", "\r"),
        CLEAN.replace("0.5,", "０．５,"),
        "Results, 2024\n\n" + CLEAN.replace("\n1.5", "\n,\n\n1.5"),
        CLEAN.replace("-2", "(2)").replace("x,y", "x,y\nm,kg"),
        CLEAN.replace("x,y", "x,2020"),
        CLEAN.removeprefix("x,y\n"),
        CLEAN.replace("y\n", "y,note\n").replace("1.25", '1.25,"two\nlines"'),
        "\n".join("a," * 200 + line for line in CLEAN.splitlines()),
        workbook([["My results"], [], ["x", "y"], [0.5, 1.25], [1.5, -2], [], [2.5, 1200.5], [4.5, 4]]),
    ],
    ids=range(15),
)
def test_every_spelling_gives_the_same_rows(content):
    table = read(content)
    assert table.X.tolist() == [0.5, 1.5, 2.5, 4.5]
    assert table.y.tolist() == [1.25, -2, 1200.5, 4] and not table.left_out


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%m/%d/%Y",
        "%d/%m/%y",
        "%d %b %Y",
        '"%A, %B %d, %Y"',
        "%Y-%m-%dT00:00:00+02:00",
        "%Y,%m,%d",
        None,
    ],
)
def test_dates(form):
    days = [datetime.datetime(2023, 1, 1) + datetime.timedelta(k) for k in (0, 73, 328)]
    header = "year,month,day,v\n" if form == "%Y,%m,%d" else ""
    text = form and header + "\n".join(f"{day.strftime(form)},{i}" for i, day in enumerate(days))
    table = read(text or workbook([[day, i] for i, day in enumerate(days)]))
    assert table.kind == "year" and table.X.tolist() == [day.date() for day in days]
    np.testing.assert_allclose(table.dataset().X[:, 0], np.array([0, 73, 328]) / 365 - 0.5)


def test_times():
    assert list(map(str, read("date,v\n45292,1\n45293,2\n45300,3").X)) == [
        "2024-01-01",
        "2024-01-02",
        "2024-01-09",
    ]
    clocks = read("day time v\n2024-03-31 00:30 1\n2024-03-31 01:30 2\n2024-03-31 13:00 3").X
    zones = read("2024-03-31T01:30+01:00,1\n2024-03-31T03:30+02:00,2\n2024-03-31T08:00-05:00,3").X
    assert clocks.tolist() == zones.tolist()
    night = read("10:30 PM,1\n11:30 PM,2\n12:30 AM,3")
    assert (night.kind, night.period, night.X.tolist()) == ("periodic", 24, [22.5, 23.5, 0.5])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "d,v\n01/02/2024,1\n03/04/2024,2\n05/06/2024,3",
            "Line 2: the date “01/02/2024” can be read day first",
        ),
        ("x;y\n1;1,234\n2;2,345\n3;5", "Line 2: “1,234” may have a decimal mark or a thousands mark"),
        ("x;y\n1;1,5\n2;2.5\n3;5", "both decimal points and decimal commas"),
        ("x,y\n0,5,1,25\n1,5,2,0\n2,5,3,75", "decimal commas"),
        ("x,y\n1,2\n1,3\n1,4", "Every row has the same “x”"),
        ("x,y\n1,2\n2,n/a\n3,", "At least 3 usable rows"),
        ('x,y\n1,2\n2,"3\n3,4\n4,5\n5,6', "Line 3 has a quote that is not closed"),
        ("only words\nhere", "No row has two numbers"),
        (b"\x89PNG\0\0\0\x81\xff", "neither text nor"),
        (b"\xd0\xcf\x11\xe0", "old xls"),
        (b"PK\x03\x04 broken", "cannot be read as an xlsx"),
        (
            rewritten(workbook([[1, 2]] * 3), lambda part: part.replace(b'r="B3"', b'r="XFD999999"')),
            "cell XFD999999",
        ),
        ("1,2\n" * 100_001, "at most 100,000 rows"),
        (b"1" * (5 * 2**20 + 1), "at most 5 MB"),
    ],
    ids=range(14),
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(mn.InputError, match=message):
        read(content)


def test_what_is_open_can_be_chosen():
    assert str(read("01/02/2024,1\n03/04/2024,2\n05/06/2024,3", date_order="month").X[0]) == "2024-01-02"
    assert read("x;y\n1;1,234\n2;2,345\n3;5", decimal=".").y[0] == 1234
    wide = "\n".join(",".join(f"c{j}" if i == 0 else str(i * j) for j in range(300)) for i in range(5))
    assert read(wide, x=["C7", "c8", "c9"], y="c299").y.tolist() == [299, 598, 897, 1196]
    book = workbook([[1, 1], [2, 2], [3, 3]], [[1, 7], [2, 8], [3, 9]])
    assert read(book, sheet="sheet1").y[0] == read(book, sheet=1).y[0] == 7
    with pytest.raises(mn.InputError, match=r"no column “c2999”.*“c299”"):
        read(wide, y="c2999")


def test_rows_that_are_left_out_are_counted_by_reason():
    faults = "5,\n6,high\n7,8,9\n8,3 kg\n# end\n\ndepth,heat\n1,2\n"
    assert read("x,y\n#DIV/0!,3\n" + CLEAN.removeprefix("x,y\n") + faults).left_out == {
        "“x” is not a number": [2],
        "“y” is missing": [7],
        "“y” is not a number": [8],
        "there are more cells than columns": [9],
        "“y” is not a plain number, as the others are": [10],
        "it is a comment": [11],
        "it is under another header": [13, 14],
    }


def test_units_and_angles():
    assert mn.read_table(FOLDER / "units-in-cells.csv").units == ["", "°C"]
    assert mn.read_table(FOLDER / "short-units-row.csv").units == ["deg", "deg", ""]
    table = read("lat;lon;v\n47°36′N;122°19′30″W;1\nS 3,5;E 10;2\n0°N;7;3")
    np.testing.assert_allclose(table.X, [[47.6, -122.325], [-3.5, 10], [0, 7]])


@pytest.mark.parametrize(
    "content",
    [
        'x,y\n1,"2\n' + "3,4\n" * 90_000,
        "x,y\n1,2\n2,3\n3,4\n4," + "9" * 20_000,
        "x y\n1 2\n2 3\n3 4\n" + "1 " * 10**6,
        ",".join(["c"] * 16_000) + "\n" + "1,2\n2,3\n" * 45_000,
    ],
    ids=["stray quote", "long number", "long row", "wide header"],
)
def test_an_awkward_file_takes_little_memory(content):
    tracemalloc.start()
    try:
        outcome = len(read(content).y)
    except mn.InputError as refusal:
        outcome = str(refusal)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6 and (outcome in (3, 90_000) or re.search("quote|columns", outcome))


@pytest.mark.parametrize("seed", range(6))
def test_damage_is_read_or_refused(seed):
    rng = random.Random(seed)
    pieces = [
        b'"',
        b",",
        b";",
        b"\t",
        b" ",
        b"\n",
        b"\r",
        b"#",
        b"-",
        b".",
        b"9" * 30,
        b"e999",
        b"\xff",
        b"N",
        b":",
        b"/",
    ]

    def damaged(content):
        for _ in range(rng.randrange(1, 5)):
            at = rng.randrange(len(content) + 1)
            content = content[:at] + rng.choice([b"", *pieces]) + content[at + rng.choice([0, 0, 1, 3, 12]) :]
        return content

    outcomes = set()
    for name in list(EXPECTED) * 6:
        content = (FOLDER / name).read_bytes()
        if name.endswith("xlsx") and rng.random() < 0.8:
            content = rewritten(content, lambda part: damaged(part) if b"sheetData" in part else part)
        else:
            content = damaged(content)
        try:
            table = read(content, rng.choice([None, None, None, "periodic", "year", "plane", "globe", "box"]))
            assert np.isfinite(table.dataset().X).all() and len(table.X) == len(table.y) >= 3
            outcomes.add("read")
        except mn.InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_period_joins_the_ends():
    assert read("0,1\n90,2\n180,3\n360,1", period=360).dataset().X[:, 0].tolist() == [-0.5, -0.25, 0, -0.5]
    years = read("".join(f"{2046 + k / 12!r},{k}\n" for k in range(72)), period=1).dataset()
    assert len(np.unique(years.X)) == 12


def test_poles_the_date_line_and_repeats():
    data = read("v,Longitude,LAT\n1,180,0\n3,-180,0\n5,10,90\n5,-70,90\n7,0,-90\n9,90,0").dataset()
    np.testing.assert_allclose(
        data.X[[0, 2, 4, 5]], [[-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, 1, 0]], atol=1e-15
    )
    f = mn.fit(mn.Harmonics(3), mn.Sobolev(2), data.X, data.y, 30)
    np.testing.assert_allclose(f(data.X), [2, 2, 5, 5, 7, 9])


@pytest.mark.parametrize(
    ("latitudes", "longitudes"), [((47, 48), (-123, -122)), ((-20, -15), (177, 184)), ((84, 90), (-180, 180))]
)
def test_a_region_becomes_a_map_that_keeps_distances(latitudes, longitudes):
    rng = np.random.default_rng(0)
    north, east = rng.uniform(*latitudes, 50), (rng.uniform(*longitudes, 50) + 180) % 360 - 180
    data = read("lat,lon,v\n" + "".join(f"{a},{b},{a}\n" for a, b in zip(north, east, strict=True))).dataset()
    assert isinstance(data.frame, Region) and 0.4 < np.abs(data.X).max() < 0.5
    a, b = np.radians([north, east])
    haversine = np.sin(np.diff(a) / 2) ** 2 + np.cos(a[1:]) * np.cos(a[:-1]) * np.sin(np.diff(b) / 2) ** 2
    on_map = np.linalg.norm(np.diff(data.X, axis=0), axis=1) * data.frame.side
    np.testing.assert_allclose(on_map, 2 * np.arcsin(np.sqrt(haversine)), rtol=0.005)
