"""Metric measure spaces: where the samples live."""

from .base import Domain, Hole, Pair
from .grid import Grid
from .interval import Interval
from .sphere import Sphere
from .torus import Torus

__all__ = ["Domain", "Grid", "Hole", "Interval", "Pair", "Sphere", "Torus"]
