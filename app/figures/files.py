"""Figures as files: their HoloViews overlays through Matplotlib, and their numbers as CSV."""

import csv
import io
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
lazy import holoviews as hv
lazy import matplotlib
lazy from matplotlib import font_manager
lazy from matplotlib.figure import Figure as Sheet
lazy from matplotlib.lines import Line2D
lazy from matplotlib.patches import Patch

from minnorm_core.drawing import Chart, Figure, Mark
from minnorm_core.drawing.text import number, plain
from minnorm_core.drawing.theme import LIGHT
lazy from minnorm_core.drawing.elements import MARKERS, matplotlib_options, overlay

FORMATS = "svg", "png", "pdf", "csv"
DOTS_PER_INCH = 300
SLIDE_DOTS_PER_INCH = 110
CHART_INCHES = 5.4, 4.2
NOTE_CHARACTERS = 78  # on a line under one chart
FONT = "DejaVu Sans"


def as_file(figures: Sequence[Figure], kind: str, columns: int = 4) -> bytes:
    """All of their charts in one file, `columns` to a row."""
    return _table(figures) if kind == "csv" else _picture(figures, kind, columns)


def zoomed(figure: Figure, ranges: Sequence[float]) -> Figure:
    """`ranges` has left, right, bottom and top for each chart, or is empty."""
    if len(ranges) != 4 * len(figure.charts):
        return figure
    charts = (
        replace(chart, x=chart.x._replace(limits=tuple(x)), y=chart.y._replace(limits=tuple(y)))
        for chart, (x, y) in zip(figure.charts, np.reshape(ranges, (-1, 2, 2)).tolist(), strict=True)
    )
    return replace(figure, charts=tuple(charts))


def as_slide(figures: Sequence[Figure]) -> bytes:
    """A PNG whose size does not depend on what it shows, for an animation."""
    return _picture(figures, "png", len(figures), is_slide=True)


def _picture(figures: Sequence[Figure], kind: str, columns: int, is_slide: bool = False) -> bytes:
    panels = [(figure, chart) for figure in figures for chart in figure.charts]
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    labels = "".join(axis.label for _, chart in panels for axis in (chart.x, chart.y))
    settings: Any = {
        "font.family": [FONT, *_fonts_for(labels)],
        "svg.fonttype": "none",
        "text.parse_math": False,
    }
    out = io.BytesIO()
    with matplotlib.rc_context(settings):
        sheet = Sheet(figsize=(CHART_INCHES[0] * columns, CHART_INCHES[1] * rows), layout="constrained")
        for place, (figure, chart) in enumerate(panels, start=1):
            axes = sheet.add_subplot(rows, columns, place)
            _draw(axes, chart)
            title = plain(figure.title) if chart is figure.charts[0] else ""
            axes.set_title(
                ": ".join(filter(None, (title, chart.caption))), loc="left", fontsize=11, wrap=True
            )
        if note := " ".join(plain(figure.note) for figure in figures).strip():
            sheet.supxlabel(textwrap.fill(note, NOTE_CHARACTERS * columns), x=0.01, ha="left", fontsize=9)
        undated = {"Date": None} if kind == "svg" else None
        if is_slide:
            sheet.savefig(out, format=kind, dpi=SLIDE_DOTS_PER_INCH)
        else:
            sheet.savefig(out, format=kind, dpi=DOTS_PER_INCH, bbox_inches="tight", metadata=undated)
    return out.getvalue()


def _draw(axes: Any, chart: Chart) -> None:
    drawn = replace(
        chart, marks=tuple(mark for mark in chart.marks if mark.is_drawn and mark.style.kind != "readings")
    )
    if drawn.marks:
        described = overlay(drawn, LIGHT, "matplotlib").opts(
            backend="matplotlib", show_legend=False, title=""
        )
        hv.renderer("matplotlib").get_plot(described, fig=axes.figure, axis=axes)
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label, aspect="equal" if chart.is_map else "auto", title="")
    axes.set_axisbelow(True)
    for words in axes.texts:
        words.set_clip_on(True)
    for axis, own in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        if own.log:
            axis.set_major_formatter(lambda value, _: number(value))
            axis.set_minor_formatter(
                lambda value, _, own=own: number(value) if own.limits[1] < 8 * own.limits[0] else ""
            )
    if chart.is_map:
        axes.set_axis_off()
    else:
        axes.grid(color=LIGHT.colour("rule"))
    for mark, picture in zip(
        (mark for mark in drawn.marks if mark.style.kind == "image"), axes.images, strict=True
    ):
        axes.figure.colorbar(picture, ax=axes, shrink=0.7, label=plain(mark.label))
    if keys := [_key(mark) for mark in drawn.marks if mark.label and mark.style.kind != "image"]:
        wide = max(len(key.get_label()) for key in keys) > 18
        below = -0.02 if chart.is_map else -0.16
        axes.legend(
            handles=keys,
            loc="upper center",
            bbox_to_anchor=(0.5, below),
            ncols=2 if wide else 3,
            frameon=False,
            fontsize=9,
        )


def _key(mark: Mark) -> Any:
    style = mark.style
    paint: dict[str, Any] = {
        "color": LIGHT.colour(style.colour),
        "alpha": style.alpha,
        "label": plain(mark.label),
    }
    if style.kind == "band":
        return Patch(linewidth=0, **paint)
    if style.kind == "dots":
        paint["marker"] = MARKERS[style.shape]
        return Line2D([], [], linestyle="", **paint)
    pen = matplotlib_options(mark, LIGHT)
    return Line2D([], [], linestyle=pen["linestyle"], linewidth=pen["linewidth"], **paint)


def _fonts_for(text: str) -> list[str]:
    """Installed fonts for the characters that Matplotlib's own lacks."""
    missing = set(map(ord, text)) - font_manager.get_font(font_manager.findfont(FONT)).get_charmap().keys()
    names = []
    for font in font_manager.fontManager.ttflist if missing else ():
        if "Last Resort" not in font.name and (
            found := missing & font_manager.get_font(font.fname).get_charmap().keys()
        ):
            names.append(font.name)
            missing -= found
    return names


def _table(figures: Sequence[Figure]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["panel", "series", "x", "y", "z"])
    for figure in figures:
        for chart in figure.charts:
            panel = as_text(chart.caption or chart.y.label or plain(figure.title))
            for mark in chart.marks:
                for name, columns in _series(mark):
                    padding = [""] * (3 - len(columns))
                    rows = np.column_stack(columns).astype(float).tolist()
                    writer.writerows([panel, name, *map(_cell, row), *padding] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _series(mark: Mark) -> Iterator[tuple[str, Sequence[Any]]]:
    """Named as in the legend, if they are in it."""
    name = plain(mark.label) or mark.name
    data = mark.data
    if mark.rows is not None:
        if mark.rows and (mark.is_drawn or mark.style.kind == "dots"):
            yield name, mark.rows
    elif mark.is_drawn and mark.style.kind == "band":
        yield f"{name}, low", (data["x"], data["y"])
        yield f"{name}, high", (data["x"], data["high"])
    elif mark.is_drawn:
        yield name, (data["x"], data["y"])


def _cell(value: float) -> str:
    return "" if np.isnan(value) else repr(value)


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
