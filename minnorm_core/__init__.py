"""Minimum weighted norm and kernel interpolation, after Weilin Li (2021)."""

from . import catalog, samplers, studies, targets
from .bases import (
    Basis,
    Coordinates,
    Cosine,
    Fourier,
    Harmonics,
    Hermite,
    Legendre,
    Modes,
    NTKHarmonics,
    RandomFeatures,
)
from .domains import Box, Domain, Gaussian, Interval, Line, Sphere, Torus
from .experiment import Experiment
from .fitting.descent import gradient_descent
from .fitting.interpolant import Interpolant
from .fitting.solver import fit, sampling_number, sweep
from .formula import Formula
from .measure.curve import ErrorCurve, error_curve, error_curves
from .measure.left_out import leave_one_out, leave_one_out_path
from .measure.norms import error_norm
from .measure.scores import leave_one_out_scores
from .problem import Problem
from .support.errors import InputError, PrecisionError
from .tables.dataset import DataProblem, Dataset
from .tables.table import Table, read_table
from .weights import (
    BoxSobolev,
    CustomWeight,
    FormulaWeight,
    MixedSobolev,
    NTKWeight,
    Sobolev,
    Unweighted,
    Weight,
)

__all__ = [
    "Basis",
    "Box",
    "BoxSobolev",
    "Coordinates",
    "Cosine",
    "CustomWeight",
    "DataProblem",
    "Dataset",
    "Domain",
    "ErrorCurve",
    "Experiment",
    "Formula",
    "FormulaWeight",
    "Fourier",
    "Gaussian",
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
    "RandomFeatures",
    "Sobolev",
    "Sphere",
    "Table",
    "Torus",
    "Unweighted",
    "Weight",
    "catalog",
    "error_curve",
    "error_curves",
    "error_norm",
    "fit",
    "gradient_descent",
    "leave_one_out",
    "leave_one_out_path",
    "leave_one_out_scores",
    "read_table",
    "samplers",
    "sampling_number",
    "studies",
    "sweep",
    "targets",
]
