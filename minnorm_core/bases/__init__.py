"""Ordered systems of functions to fit with."""

from .base import Basis, Modes
from .coordinates import Coordinates
from .cosine import Cosine
from .features import RandomFeatures
from .fourier import Fourier
from .harmonics import Harmonics, NTKHarmonics
from .hermite import Hermite
from .legendre import Legendre

__all__ = [
    "Basis",
    "Coordinates",
    "Cosine",
    "Fourier",
    "Harmonics",
    "Hermite",
    "Legendre",
    "Modes",
    "NTKHarmonics",
    "RandomFeatures",
]
