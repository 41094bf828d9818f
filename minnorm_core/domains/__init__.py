"""Metric measure spaces: where the samples live."""

from .base import Domain, Hole, Pair
from .box import Box
from .gaussian import Gaussian
from .grid import Grid
from .interval import Interval
from .line import Line
from .sphere import Sphere
from .torus import Torus

__all__ = ["Box", "Domain", "Gaussian", "Grid", "Hole", "Interval", "Line", "Pair", "Sphere", "Torus"]
