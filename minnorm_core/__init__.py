"""Minimum weighted norm and kernel interpolation, after Weilin Li (2021)."""

from . import catalog, samplers, studies, targets
from .bases import Basis, Fourier, Harmonics, Hermite, Legendre, Modes, NTKHarmonics
from .domains import Domain, Interval, Line, Sphere, Torus
from .experiment import Experiment
from .fitting.interpolant import Interpolant
from .fitting.solver import fit, sampling_number, sweep
from .formula import Formula
from .measure.curve import ErrorCurve, error_curve, error_curves
from .measure.norms import error_norm
from .problem import Problem
from .support.errors import InputError, PrecisionError
from .tables.dataset import DataProblem, Dataset
from .weights import CustomWeight, MixedSobolev, NTKWeight, Sobolev, Weight

__all__ = [
    "Basis",
    "CustomWeight",
    "DataProblem",
    "Dataset",
    "Domain",
    "ErrorCurve",
    "Experiment",
    "Formula",
    "Fourier",
    "Harmonics",
    "Hermite",
    "InputError",
    "Interpolant",
    "Interval",
    "Legendre",
    "Line",
    "MixedSobolev",
    "Modes",
    "NTKHarmonics",
    "NTKWeight",
    "PrecisionError",
    "Problem",
    "Sobolev",
    "Sphere",
    "Torus",
    "Weight",
    "catalog",
    "error_curve",
    "error_curves",
    "error_norm",
    "fit",
    "samplers",
    "sampling_number",
    "studies",
    "sweep",
    "targets",
]
