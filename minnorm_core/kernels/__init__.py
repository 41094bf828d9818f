"""Reproducing kernels K = Σ ω_k⁻¹ φ_k ⊗ φ_k, in a form that keeps their small eigenvalues."""

from .base import ClosedForm, Kernel, Split, Truncated, sobolev_kernel
from .box import BoxKernel
from .interval import LegendreKernel
from .line import HermiteKernel
from .sphere import SphereKernel, neural_tangent_kernel, ntk_eigenvalue
from .torus import IsotropicKernel, MixedKernel

__all__ = [
    "BoxKernel",
    "ClosedForm",
    "HermiteKernel",
    "IsotropicKernel",
    "Kernel",
    "LegendreKernel",
    "MixedKernel",
    "SphereKernel",
    "Split",
    "Truncated",
    "neural_tangent_kernel",
    "ntk_eigenvalue",
    "sobolev_kernel",
]
