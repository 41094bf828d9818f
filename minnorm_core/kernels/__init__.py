"""Reproducing kernels K = Σ ω_k⁻¹ φ_k ⊗ φ_k, in a form that keeps their small eigenvalues."""

from .base import ClosedForm, Kernel, Split, sobolev_kernel
from .interval import LegendreKernel
from .line import HermiteKernel
from .sphere import SphereKernel, neural_tangent_kernel, ntk_eigenvalue
from .torus import IsotropicKernel, MixedKernel

__all__ = [
    "ClosedForm",
    "HermiteKernel",
    "IsotropicKernel",
    "Kernel",
    "LegendreKernel",
    "MixedKernel",
    "SphereKernel",
    "Split",
    "neural_tangent_kernel",
    "ntk_eigenvalue",
    "sobolev_kernel",
]
