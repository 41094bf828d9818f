"""Ordered orthonormal systems."""

from .base import Basis, Modes
from .cosine import Cosine
from .fourier import Fourier
from .harmonics import Harmonics, NTKHarmonics
from .hermite import Hermite
from .legendre import Legendre

__all__ = ["Basis", "Cosine", "Fourier", "Harmonics", "Hermite", "Legendre", "Modes", "NTKHarmonics"]
