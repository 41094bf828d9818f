"""What Play shows, as a GIF for slides."""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched

lazy from PIL import Image

from minnorm_core import InputError
from minnorm_core.drawing import Figure

from ..compute.calls import Call
from ..compute.plans import Series
from ..figures.explore import Frame
from ..figures.files import as_slide
from ..session.setup import Setup
from ..studies import study
from .views import range_of, sweep_of

BATCH = 4  # frames in one call
FRAME_MS = 160
LAST_MS = 2000
COLOURS = 128


def plan(setup: Setup) -> Series:
    """Its result is the file."""
    setup = setup.changed(lesson="", hide=(), lock=())
    tab = study(setup.display.view)
    if tab and not tab.swept:
        raise InputError("Only Explore and Training time can be animated.")
    batches = tuple(batched(range_of(setup).played, BATCH, strict=False))
    return Series(Call(_slides, (setup,)), batches, Call(_joined), has_partial_results=False)


def _slides(setup: Setup, values: tuple[float, ...]) -> list[bytes]:
    """A value that has no picture is left out."""
    sweep = sweep_of(setup)
    pairs = map(_figures, sweep.frames(values))
    return [
        as_slide(
            [curve, fit if study(setup.display.view) else replace(fit, title=f"The fit with $p$ = {value}")]
        )
        for value, (curve, fit) in zip(values, pairs, strict=True)
        if curve and fit
    ]


def _figures(frame: Frame) -> tuple[Figure | None, Figure | None]:
    """The error and the fit, each as its main chart."""

    def main(*places: str) -> Figure | None:
        figure = next(frame.parts[place] for place in places if place in frame.parts)
        if not isinstance(figure, Figure):
            return None
        chart = [chart for chart in figure.charts if not chart.is_minor][-1]
        return replace(figure, charts=(replace(chart, caption=""),), note="")

    return main("error", "first"), main("fit", "second")


def _joined(batches: Sequence[list[bytes]]) -> bytes:
    pictures = [Image.open(io.BytesIO(slide)).convert("RGB") for batch in batches for slide in batch]
    if not pictures:
        raise InputError("float64 cannot resolve any of these fits.")
    # With one palette for all, what stays does not flicker, and is stored once.
    palette = pictures[len(pictures) // 2].quantize(COLOURS, Image.Quantize.FASTOCTREE)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    out = io.BytesIO()
    first.save(
        out, "GIF", save_all=True, append_images=others, duration=[FRAME_MS] * len(others) + [LAST_MS], loop=0
    )
    return out.getvalue()
