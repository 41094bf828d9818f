"""Ordered orthonormal systems."""

from .base import Basis, Modes
from .fourier import Fourier
from .harmonics import Harmonics, NTKHarmonics
from .hermite import Hermite
from .legendre import Legendre

__all__ = ["Basis", "Fourier", "Harmonics", "Hermite", "Legendre", "Modes", "NTKHarmonics"]
