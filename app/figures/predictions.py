"""The fit to a table as CSV, in the table's own units and dates."""

import csv
import io

import numpy as np

from minnorm_core import Dataset, Experiment, Interval, Sphere
from minnorm_core.tables.frames import Cycle, Earth, Frame, Stretch
from minnorm_core.tables.table import read_positions
from minnorm_core.tables.values import Spelling

from ..session.transfers import unpack_upload
from .files import as_text

POINTS_ON_A_LINE = 300
POINTS_BEYOND = 5000
OUTSIDE = "outside the range of the fit"


def on_a_grid(experiment: Experiment) -> str:
    frame = _frame(experiment.data)
    X = frame.grid(POINTS_ON_A_LINE if len(frame.low) == 1 else POINTS_BEYOND)
    return _written(experiment, X[frame.covers(X)])


def at_positions(experiment: Experiment, packed: str, size: float, spelling: Spelling) -> str:
    return _written(
        experiment, read_positions(unpack_upload(packed, size), _frame(experiment.data), spelling)
    )


def _written(experiment: Experiment, X: np.ndarray) -> str:
    data = experiment.data
    assert data
    frame = _frame(data)
    f = experiment.problem.fit(experiment.p, experiment.seed, extended=True)
    values = data.level + f(frame.place(X))
    covered = frame.covers(X)
    out = io.StringIO()
    writer = csv.writer(out)
    remark = [] if covered.all() else ["remark"]
    writer.writerow([*map(as_text, (*frame.names, f"predicted {data.labels[1]}")), *remark])
    for position, value, is_covered in zip(position_texts(X), values.tolist(), covered, strict=True):
        writer.writerow([*position, value] if is_covered else [*position, "", OUTSIDE])
    return "\ufeff" + out.getvalue()  # Excel needs the mark to read UTF-8


def position_texts(X: np.ndarray) -> list[list[str]]:
    if X.dtype.kind == "M":
        unit = next(each for each in ("D", "m", "s", "us") if (X.astype(f"datetime64[{each}]") == X).all())
        return np.datetime_as_string(X.astype(f"datetime64[{unit}]"))[:, None].tolist()
    return [[f"{value:.15g}" for value in row] for row in X.reshape(len(X), -1).tolist()]


def _frame(data: Dataset | None) -> Frame:
    """A table without a frame has its units at most."""
    assert data
    if data.frame:
        return data.frame
    if data.domain == Sphere(3):
        return Earth(("latitude", "longitude"), (-90, -180), (90, 180), False)
    offset, scale = data.units
    if data.domain == Interval():
        return Stretch(data.labels[:1], (offset - scale,), (offset + scale,), False)
    d = data.domain.d
    if d > 1:
        return Cycle(tuple(f"x{axis + 1}" for axis in range(d)), (-0.5,) * d, (0.5,) * d, False, (1,) * d)
    return Cycle(data.labels[:1], (offset - scale / 2,), (offset + scale / 2,), False, (scale,))
