"""Choose a table's columns, and place its rows on a domain."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minnorm_core import Dataset, Domain, InputError, Interval, Sphere, Torus
from minnorm_core.domains.sphere import from_angles
from minnorm_core.support.arrays import Array

from . import values
from .cells import VALUE, Table

Placed = tuple[Array, tuple[float, float]]  # the points, and Dataset.units


@dataclass(frozen=True)
class Plan:
    shape: str
    positions: tuple[int, ...]  # columns
    value: int
    period: float = 0  # 0: the span of x plus one step
    decimal: str = ""
    date_order: str = ""


@dataclass(frozen=True, eq=False)
class Arranged:
    dataset: Dataset
    preview: Array  # the first used rows as read, positions and then value
    skipped: dict[str, list[int]]  # lines, by reason


@dataclass(frozen=True)
class Shape:
    label: str
    roles: tuple[str, ...]
    domain: Domain
    place: Callable[[Array, Plan], Placed]


def _periodic(x: Array, plan: Plan) -> Placed:
    """Without a period, the last row is one usual step short of the first."""
    steps = np.array([np.median(np.diff(np.unique(column))) for column in x.T])
    period = plan.period if plan.period and x.shape[1] == 1 else np.ptp(x, axis=0) + steps
    middle = x.min(axis=0) + period / 2
    return (x - middle) / period, (float(middle[0]), float(np.ravel(period)[0]))


def _interval(x: Array, plan: Plan) -> Placed:
    middle = (x.max() + x.min()) / 2
    half = np.ptp(x) / 2
    return ((x - middle) / half).clip(-1, 1), (float(middle), float(half))


def _globe(x: Array, plan: Plan) -> Placed:
    longitude = np.where(np.abs(x[:, 0]) == 90, 0, (x[:, 1] + 180) % 360 - 180)
    return from_angles(np.radians(np.column_stack([90 - x[:, 0], longitude]))), (0.0, 1.0)


SHAPES = {
    "interval": Shape("x on an interval", ("x",), Interval(), _interval),
    "periodic": Shape("x with a period", ("x",), Torus(1), _periodic),
    "year": Shape("Dates over a year", ("Date",), Torus(1), lambda x, plan: (x - 0.5, (183.5, 365.0))),
    "plane": Shape("Two coordinates", ("x", "y"), Torus(2), _periodic),
    "globe": Shape("Latitude, longitude", ("Latitude", "Longitude"), Sphere(3), _globe),
}


def guess(table: Table, shape: str = "") -> Plan:
    """The likeliest columns, for `shape` if it is given."""
    usable = [
        j
        for j, cells in enumerate(table.columns)
        if 2 * sum(map(bool, map(VALUE.fullmatch, cells[:50]))) >= len(cells[:50])
    ]
    usable = usable if len(usable) > 1 else list(range(len(table.columns)))
    dates = [j for j in usable if values.looks_like_dates(table.columns[j])][:1]
    angles = [
        j
        for word in (r"lat(itude)?", r"(lon|long|lng|longitude)")
        for j in usable
        if re.match(word + r"(\b|_)", table.headers[j], re.I)
    ]
    shape = shape or (
        "globe" if len(angles) == 2 else "year" if dates else "plane" if len(usable) == 3 else "interval"
    )
    preferred = {"globe": angles, "year": dates}.get(shape, [])
    order = [*dict.fromkeys(preferred + usable), *usable]
    count = len(SHAPES[shape].roles)
    return Plan(shape, tuple(order[:count]), order[count])


def arranged(table: Table, plan: Plan) -> Arranged:
    shape = SHAPES[plan.shape]
    chosen = (*plan.positions, plan.value)
    if len(set(chosen)) < len(chosen):
        raise InputError(f"“{shape.label}” needs {len(chosen)} different columns.")
    dated = [plan.shape == "year" and j == plan.positions[0] for j in chosen]
    dates = partial(values.year_fractions, table, order=plan.date_order)
    numbers = partial(values.numbers, table, decimal=plan.decimal)
    rows = np.column_stack(
        [(dates if is_date else numbers)(j) for j, is_date in zip(chosen, dated, strict=True)]
    )
    faults: dict[str, Any] = {"there are more cells than columns": np.array(table.overflowing)}
    for j, read, is_date in zip(chosen, rows.T, dated, strict=True):
        faults[f"“{table.headers[j]}” is empty"] = np.array(table.columns[j]) == ""
        faults[f"“{table.headers[j]}” is not a {'date' if is_date else 'number'}"] = np.isnan(read)
    if plan.shape == "globe":
        faults["the latitude is beyond ±90 or the longitude beyond ±360"] = (
            np.abs(rows[:, :2]) > [90, 360]
        ).any(axis=1)
    good = np.ones(len(rows), bool)
    skipped = {}
    for reason, faulty in faults.items():
        if (faulty & good).any():
            skipped[reason] = np.array(table.lines)[faulty & good].tolist()
            good &= ~faulty
    if good.sum() < 3:
        why = "".join(
            f" In {len(lines):,} rows, from line {lines[0]}, {reason}." for reason, lines in skipped.items()
        )
        raise InputError(f"At least 3 usable rows are needed, and there are {good.sum()}.{why}")
    rows = rows[good]
    for j, column in zip(plan.positions, rows.T, strict=False):
        if not np.ptp(column) and plan.shape != "globe":
            raise InputError(f"Every row has the same “{table.headers[j]}”. Choose another column.")
    X, units = shape.place(rows[:, :-1], plan)
    labels = "day of the year" if dated[0] else table.headers[chosen[0]], table.headers[plan.value]
    if dated[0]:
        rows[:, 0] = units[0] + units[1] * X[:, 0]
    return Arranged(Dataset(shape.domain, X, rows[:, -1], table.name, labels, units), rows[:4], skipped)
