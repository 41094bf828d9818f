"""Ordered orthonormal systems."""

from .base import Basis, Modes
from .fourier import Fourier
from .harmonics import Harmonics, NTKHarmonics
from .legendre import Legendre

__all__ = ["Basis", "Fourier", "Harmonics", "Legendre", "Modes", "NTKHarmonics"]
