"""The QR path, written once for every basis. Nothing here knows about points or functions."""

from .averaged import averaged_path
from .echelon import Echelon
from .graded import GradedQR
from .nulls import NullChain
from .solutions import Solutions, least_squares_path, merged, minimum_norm_path, solution_map, solve
from .stacked import Cholesky, Stacked

__all__ = [
    "Cholesky",
    "Echelon",
    "GradedQR",
    "NullChain",
    "Solutions",
    "Stacked",
    "averaged_path",
    "least_squares_path",
    "merged",
    "minimum_norm_path",
    "solution_map",
    "solve",
]
