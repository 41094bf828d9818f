"""Figures as files: pictures through Matplotlib, and their numbers as CSV."""

import csv
import io
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .chart import FLOOR, Chart, Figure, Mark
from .markup import plain
from .theme import DASHES, Look

FORMATS = ("svg", "png", "pdf", "csv")
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle": "^"}
_DRAWING = threading.Lock()  # Matplotlib is not safe across threads


def as_file(figures: Sequence[Figure], kind: str, columns: int = 4) -> bytes:
    """All of their charts in one file, `columns` to a row."""
    if kind == "csv":
        return _table(figures)
    from matplotlib import figure as canvas

    panels = [(figure, chart) for figure in figures for chart in figure.charts]
    columns = min(columns, len(panels))
    rows, out = -(-len(panels) // columns), io.BytesIO()
    with _DRAWING:
        sheet = canvas.Figure(figsize=(5.4 * columns, 4.2 * rows), layout="constrained")
        for i, (figure, chart) in enumerate(panels, start=1):
            axes = sheet.add_subplot(rows, columns, i)
            _draw(axes, chart)
            title = figure.title if chart is figure.charts[0] or not chart.caption else ""
            axes.set_title(": ".join(filter(None, (title, chart.caption))), loc="left", fontsize=11)
        sheet.savefig(out, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None)
    return out.getvalue()


def _draw(axes: Any, chart: Chart) -> None:
    log = bool(chart.y and chart.y.log)
    for mark in chart.marks:
        _draw_mark(axes, mark, log)
    if chart.x and chart.y:
        axes.set(
            xscale="log" if chart.x.log else "linear",
            yscale="log" if log else "linear",
            xlim=chart.x.limits,
            ylim=chart.y.limits,
            aspect="auto",
        )
        axes.set_xlabel(chart.x.label, parse_math=False)  # these may be a user's column names
        axes.set_ylabel(chart.y.label, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color=Look().colour("rule"))
        axes.set_axisbelow(True)
    else:
        axes.set_aspect("equal")
        axes.set_axis_off()
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False, fontsize=9)


def _draw_mark(axes: Any, mark: Mark, log: bool) -> None:
    style, x, y = mark.style, np.asarray(mark.data["x"], float), np.asarray(mark.data["y"], float)
    if style.kind == "image":
        extent = x[0], x[0] + np.ravel(mark.data["dw"])[0], y[0], y[0] + np.ravel(mark.data["dh"])[0]
        shown = axes.imshow(mark.data["image"], style.colour, origin="lower", extent=extent, clim=mark.limits)
        axes.figure.colorbar(shown, ax=axes, shrink=0.7, label=mark.label)
        return
    y = np.where(y <= 0, FLOOR, y) if log else y
    paint = {"color": Look().colour(style.colour), "alpha": style.alpha, "label": mark.label or None}
    match style.kind:
        case "line":
            dash = DASHES[style.shape]
            axes.plot(
                x, y, lw=0.7 * style.size, ls=(0, [part / 2 for part in dash]) if dash else "-", **paint
            )
        case "dots":
            axes.plot(x, y, MARKERS[style.shape], ms=0.7 * style.size, mec="white", mew=0.5, **paint)
        case "band":
            for piece in np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)) + 1):
                if len(piece) > 1:
                    axes.fill(*piece[:-1].T, lw=0, **paint)
                    paint["label"] = None
        case "text":
            for place in zip(x, y, np.ravel(mark.data["text"]), strict=True):
                axes.text(*place, ha=style.shape, va="center", color=paint["color"], fontsize=9, clip_on=True)


def _table(figures: Sequence[Figure]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["panel", "series", "x", "y", "z"])
    for figure in figures:
        for chart in figure.charts:
            panel = _inert(chart.caption or (chart.y.label if chart.y else "") or plain(figure.title))
            for name, *values in _series(chart):
                cells = (
                    ("" if np.isnan(v) else repr(v) for v in row) for row in np.column_stack(values).tolist()
                )
                writer.writerows([panel, _inert(name), *row, *[""] * (3 - len(values))] for row in cells)
    return out.getvalue().encode("utf-8-sig")


def _series(chart: Chart) -> Iterator[tuple[Any, ...]]:
    """What hover shows, if anything; otherwise every line, set of dots and image."""
    read = [mark for mark in chart.marks if mark.style.kind == "readings"]
    for mark in read or chart.marks:
        data: dict[str, Any] = dict(mark.data)
        if read:
            yield from ((name, data["x"], values) for name, values in list(data.items())[2:])
        elif mark.style.kind == "image":
            (rows, columns), name = data["image"].shape, plain(mark.label) or "value"
            up, across = (np.indices((rows, columns)).reshape(2, -1) + 0.5) / [[rows], [columns]]
            yield (
                name,
                data["x"][0] + across * data["dw"][0],
                data["y"][0] + up * data["dh"][0],
                data["image"].ravel(),
            )
        elif mark.style.kind != "text" and (
            mark.label or mark.style.colour in ("fit", "limit", "ink", "hole", "pair")
        ):
            yield plain(mark.label) or mark.style.colour, data["x"], data["y"]


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
