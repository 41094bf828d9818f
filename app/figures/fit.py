"""The fit over the target, and its pointwise error."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from minnorm_core import Dataset
from minnorm_core.drawing import Axis, Chart, Figure, Mark, marks
from minnorm_core.drawing.parts import Limits
from minnorm_core.drawing.scales import FLOOR, log_limits, padded
from minnorm_core.drawing.surfaces import Surface, line_limits
from minnorm_core.drawing.text import number, p_text
from minnorm_core.support.arrays import Array
from minnorm_core.tables.frames import Cuboid, Region

from ..compute.fits import COARSE_SIZE, Band, Fit, Sampled, Scatter
from ..compute.follower import Snapshot
from ..compute.results import Graph, Scene, level
from .coast import coast
from .geometry import hole_intervals, hole_outline, sample_dots, sample_size

EDITING = "Click to add a sample, drag one to move it, and click one to delete it."
GUARANTEED = "The band is sure to hold the target."
LIKELY = (
    "No band is sure to hold this target, as its norm is not known to be finite or the data are noisy."
    " This is two standard deviations of the matching Gaussian process."
)
LOST = "This fit is so large elsewhere that float64 loses its values near the samples, so they are not drawn."
NO_GRAPH = Graph(*np.empty((3, 0)))


class Extras(NamedTuple):
    pinned: Snapshot | None = None
    pin_label: str = ""
    band: Band | None = None
    editing: bool = False
    without_limit: bool = False
    note: str = ""


PLAIN = Extras()


@dataclass(frozen=True, eq=False)
class Backdrop:
    """All of the graphs that stays when p moves."""

    x: Axis
    y: Axis
    under: tuple[Mark, ...]
    samples: Mark
    under_errors: tuple[Mark, ...]
    sizes: list[Array]  # of errors that the axis must hold


def figure(
    now: Snapshot, surface: Surface | None, extras: Extras = PLAIN, known: Backdrop | None = None
) -> Figure:
    scene, fit = now
    if isinstance(fit.picture, Scatter):
        charts, surface = _against_the_table(fit.picture, scene), None
    elif surface:
        charts = _images(now, surface, extras.band)
    else:
        charts = _graphs(scene, fit, known or backdrop(scene, extras), extras.editing)
    notes = (
        EDITING if extras.editing else "",
        _slice_note(surface) or _map_note(scene.experiment.data).replace(" -", " −"),
        extras.note,
        LOST if _has_gaps(fit) else "",
        (GUARANTEED if extras.band.is_guaranteed else LIKELY) if extras.band else "",
    )
    against = "the table" if scene.experiment.data else "the target $f$"
    summary = f"The fit with p = {p_text(fit.p)} to {len(scene.y)} samples has error {number(fit.error)}."
    return Figure(
        f"The fit ${_symbol(fit)}$ and {against}",
        charts,
        note=" ".join(filter(None, notes)),
        summary=fit.obstacle or summary,
        linked=True,
    )


def backdrop(scene: Scene, extras: Extras) -> Backdrop:
    limit, data = scene.limit, scene.experiment.data
    assert limit is not None
    domain = scene.experiment.problem.basis.domain
    # Where the domain goes on beyond the samples' range, some of that is shown too.
    half = min(1.5 * line_limits(domain)[1], float(np.abs(limit.x).max()))
    seen = np.abs(limit.x) <= half
    across, up = data.labels if data else ("x", "value")
    left, right = _in_units(scene, np.array([-half, half]))
    measured = scene.y + level(scene.experiment)
    # The limits follow the target and the data alone, so a fit that blows up leaves the picture.
    y = padded(np.append(limit.target[seen], measured), 0.3)
    x = _in_units(scene, limit.x)
    values = np.full(len(x), np.nan) if extras.without_limit else limit.values
    errors = np.abs(values - limit.target)
    under = [marks.spans("hole", _hole(scene), y, "hole", "largest hole")]
    under_errors = []
    sizes = [errors[seen]]
    if extras.band and (round_limit := extras.band.limit):
        at = _in_units(scene, round_limit.x)
        radius = extras.band.radius
        under.append(
            marks.band("band", at, round_limit.values - radius, round_limit.values + radius, "limit", "band")
        )
        under_errors.append(marks.band("band radius", at, FLOOR**2, radius, "limit").with_rows(at, radius))
        sizes.append(radius[np.abs(round_limit.x) <= half])
    under.append(_pinned(scene, extras))
    if data:
        rows = np.isfinite(limit.target)
        under.append(marks.dots("target", x[rows], limit.target[rows], "faint", "rows of the table", size=5))
    else:
        under.append(marks.line("target", x, limit.target, "faint", "target $f$", width=6, alpha=0.6))
        under_errors.append(
            marks.line("limit", x, errors, "limit", r"limit $f_\infty$", width=1.5, dash="dashed")
        )
    under.append(marks.line("limit", x, values, "limit", r"limit $f_\infty$", width=2, dash="dashed"))
    at = _in_units(scene, scene.layout.X[:, 0])
    samples = marks.dots("samples", at, measured, "ink", "samples", size=sample_size(scene.layout) + 2)
    return Backdrop(
        Axis(across, (left, right)), Axis(up, y), tuple(under), samples, tuple(under_errors), sizes
    )


def _has_gaps(fit: Fit) -> bool:
    return isinstance(fit.picture, Graph) and not fit.obstacle and bool(np.isnan(fit.picture.values).any())


def _symbol(fit: Fit) -> str:
    return r"f_\infty" if fit.p == math.inf else "f_p"


def _in_units(scene: Scene, x: Array) -> Array:
    data = scene.experiment.data
    return data.units[0] + data.units[1] * x if data else x


def _hole(scene: Scene) -> Array:
    return _in_units(scene, hole_intervals(scene.layout.hole, scene.experiment.problem.basis.domain))


def _pinned(scene: Scene, extras: Extras) -> Mark:
    """Only a fit on the same domain can be drawn beside the current one."""
    graph, at = NO_GRAPH, NO_GRAPH.x
    if (pinned := extras.pinned) and isinstance(pinned.fit.picture, Graph):
        domains = (each.experiment.problem.basis.domain for each in (scene, pinned.scene))
        if len(set(domains)) == 1:
            graph = pinned.fit.picture
            at = _in_units(scene, pinned.fit.picture.x)
    return marks.line(
        "pinned", at, graph.values, "s1", extras.pin_label, width=1.5, dash="dashdot", alpha=0.65
    )


def _graphs(scene: Scene, fit: Fit, under: Backdrop, editing: bool) -> tuple[Chart, ...]:
    graph = fit.picture
    label = f"fit ${_symbol(fit)}$"
    assert isinstance(graph, Graph)
    x = _in_units(scene, graph.x)
    errors = np.abs(graph.values - graph.target)
    left, right = under.x.limits
    span = _error_limits([errors[(left <= x) & (x <= right)], *under.sizes])
    if scene.experiment.data:
        rows = np.isfinite(graph.target)
        misses = marks.dots("fit", x[rows], errors[rows], "fit", label, size=5)
    else:
        misses = marks.line("fit", x, errors, "fit", label, width=1.75)
    pointwise = marks.spans("hole", _hole(scene), span, "hole"), *under.under_errors, misses
    values = *under.under, marks.line("fit", x, graph.values, "fit", label), under.samples
    return (
        Chart(values, under.x, under.y, share=3, gesture="edit" if editing else ""),
        Chart(pointwise, under.x, Axis("pointwise error", span, log=True), share=2, is_minor=True),
    )


def _error_limits(errors: list[Array]) -> Limits:
    """Errors vanish at the samples, so the axis starts below their typical size, not their least."""
    known = [each[~np.isnan(each)] for each in errors]
    return log_limits([(np.median(each) / 30, each.max()) for each in known if len(each)])


def _images(now: Snapshot, surface: Surface, band: Band | None) -> tuple[Chart, ...]:
    scene, fit = now
    assert isinstance(fit.picture, Sampled)
    size, values, target = fit.picture
    limits = padded(target, 0.1)
    pictures = {
        "nearest row" if scene.experiment.data else "target": surface.image(
            "target", target, size, "viridis", limits, "value"
        ),
        "no fit" if fit.obstacle else "fit": surface.image("fit", values, size, "viridis", limits, "value"),
        "pointwise error": surface.image_of_size("error", values - target, size, "magma", "error"),
    }
    if band:
        pictures["band round the limit"] = surface.image_of_size(
            "band", band.radius, COARSE_SIZE, "cividis", "band"
        )
    over = (
        *coast(surface, scene.experiment.data),
        sample_dots(surface, scene.layout, "samples"),
        hole_outline(surface, scene.layout.hole, "largest hole"),
    )
    return tuple(
        replace(surface.chart(caption, picture, *over), is_minor=picture.name != "fit")
        for caption, picture in pictures.items()
    )


def _against_the_table(found: Scatter, scene: Scene) -> tuple[Chart, ...]:
    """A perfect prediction lies on the diagonal."""
    assert scene.experiment.data
    x = Axis(scene.experiment.data.labels[1], padded(np.append(found.trained[0], found.held_out[0]), 0.1))
    y = Axis("predicted", padded(x.limits, 0.3))
    diagonal = marks.line("diagonal", x.limits, x.limits, "faint", width=2).as_decoration()
    return tuple(
        Chart((diagonal, marks.dots("fit", rows[0], rows[1], colour, label, size=5, alpha=0.5)), x, y)
        for rows, colour, label in (
            (found.trained, "training", "samples"),
            (found.held_out, "fit", "held-out rows"),
        )
    )


def _map_note(data: Dataset | None) -> str:
    """A map has no axes, so this says what it spans."""
    frame = data and data.frame
    if isinstance(frame, Region):
        (south, west), (north, east) = frame.low, frame.high
        return (
            f"The rows lie from latitude {south:.5g}° to {north:.5g}°, and from longitude {west:.5g}° to"
            f" {east:.5g}°."
        )
    if isinstance(frame, Cuboid) and len(frame.low) == 2:
        (left, bottom), (right, top) = frame.low, frame.high
        return f"The rows lie from {left:.5g} to {right:.5g} across, and from {bottom:.5g} to {top:.5g} up."
    return ""


def _slice_note(surface: Surface | None) -> str:
    if not (surface and surface.is_slice):
        return ""
    names = ", ".join(f"x_{axis + 1}" for axis in surface.axes)
    return f"Slice along ${names}$, the rest at {number(surface.offset)}. Samples are projected onto it."
