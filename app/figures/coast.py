"""Coastlines for tables of latitudes and longitudes. Their source is in assets/data."""

from functools import cache, lru_cache

import numpy as np

from minnorm_core import Dataset, Sphere
from minnorm_core.drawing import Mark
from minnorm_core.drawing.surfaces import Surface
from minnorm_core.support.arrays import Array
from minnorm_core.tables.frames import Region, on_sphere

from ..hosting.config import ASSETS

STEPS_PER_DEGREE = 100
SMALLEST_MAP = 0.03  # radians; on a smaller one, so rough a coast would mislead


def coast(surface: Surface, data: Dataset | None) -> list[Mark]:
    """Nothing, unless the table lies on the Earth."""
    if data and data.domain == Sphere(3):
        return [_on_globe(surface)]
    if data and isinstance(data.frame, Region) and data.frame.side >= SMALLEST_MAP:
        return [_on_map(surface, data.frame)]
    return []


@lru_cache(maxsize=16)
def _on_globe(surface: Surface) -> Mark:
    return surface.lines("coast", _points("coarse")[None], "coast")


@lru_cache(maxsize=16)
def _on_map(surface: Surface, region: Region) -> Mark:
    flat = region.flat(_points("fine"))
    inside = (np.abs(flat) <= 0.5).all(axis=1)
    flat[~inside] = np.nan
    return surface.lines("coast", flat[inside | np.roll(inside, 1)][None], "coast")


@cache
def _points(detail: str) -> Array:
    """On the sphere, with NaN between one line and the next."""
    with np.load(ASSETS / "data" / "coast.npz") as stored:
        degrees = stored[detail].cumsum(axis=1).T / STEPS_PER_DEGREE
        return np.insert(on_sphere(degrees), stored[f"{detail}_ends"], np.nan, axis=0)
