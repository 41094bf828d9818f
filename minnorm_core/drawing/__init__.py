"""Figures: named marks on charts, and the HoloViews object that each becomes. Nothing here solves."""

from .figure import Drawable, Figure
from .parts import Axis, Chart, Mark

__all__ = ["Axis", "Chart", "Drawable", "Figure", "Mark"]
