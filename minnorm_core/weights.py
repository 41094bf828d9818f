"""Weights ω, which define the norm ‖f‖² = Σ ω_k c_k² that picks one fit among many."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import kernels
from .bases import Basis, Cosine, Fourier, Modes, NTKHarmonics, RandomFeatures
from .formula import Formula
from .kernels.base import Pairwise
from .kernels.features import limiting_kernel
from .support.arrays import Array, finite_vector, real_number
from .support.errors import InputError

MODE_NAMES = "k", "l", "j"
MAX_SMOOTHNESS = 20
MAX_SPREAD = 1e250  # of the weights; beyond it their squares leave float64's range


class Weight(ABC):
    """The price ω_k of each basis function."""

    @abstractmethod
    def values(self, basis: Basis, p: int) -> Array:
        """ω_1, …, ω_p."""

    @abstractmethod
    def kernel(self, basis: Basis) -> kernels.Kernel:
        """Σ ω_k⁻¹ φ_k ⊗ φ_k. Raises InputError, saying why, if there is none."""

    def is_averaging(self, basis: Basis) -> bool:
        """Whether every ω_k is proportional to p, so that a fit with more modes has another norm."""
        return False

    def has_kernel(self, basis: Basis) -> bool:
        try:
            self.kernel(basis)
        except InputError:
            return False
        return True

    def scale(self, basis: Basis, p: int) -> Array:
        """ω^(−1/2): the size that the norm allows each coefficient."""
        with np.errstate(over="ignore"):
            omega = finite_vector(self.values(basis, p), p, "The weight")
        if omega.min() <= 0:
            raise InputError(f"The weight must be positive, but is not for mode {omega.argmin()}.")
        if omega.min() < 1 / MAX_SPREAD or omega.max() > MAX_SPREAD * min(omega.min(), 1):
            raise InputError("The weights span more than float64 can hold. Lower s or p.")
        return omega**-0.5


@dataclass(frozen=True)
class _Smoothness(Weight):
    s: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "s", real_number(self.s, "s", 0, MAX_SMOOTHNESS))


class Sobolev(_Smoothness):
    """ω = (1 + λ)^s, where λ is the mode's eigenvalue of the Laplacian.

    >>> mn.Sobolev(s=1).values(mn.Legendre(), 3)
    array([1., 3., 7.])
    """

    def values(self, basis: Basis, p: int) -> Array:
        return (1 + basis.modes(p).eigenvalue) ** self.s

    def kernel(self, basis: Basis) -> kernels.Kernel:
        return kernels.sobolev_kernel(basis, self.s)


class MixedSobolev(_Smoothness):
    """ω = ∏_j (1 + 4π²k_j²)^s, on a torus."""

    def values(self, basis: Basis, p: int) -> Array:
        frequency = np.asarray(self._on_torus(basis).modes(p).frequency)
        return (1 + np.square(2 * np.pi * frequency)).prod(axis=1) ** self.s

    def kernel(self, basis: Basis) -> kernels.Kernel:
        torus = self._on_torus(basis)
        return Sobolev(self.s).kernel(torus) if torus.d == 1 else kernels.MixedKernel(torus, self.s)

    def _on_torus(self, basis: Basis) -> Fourier:
        if not isinstance(basis, Fourier):
            raise InputError(f"MixedSobolev needs the Fourier basis, not {basis}. On a box, use BoxSobolev.")
        return basis


@dataclass(frozen=True)
class BoxSobolev(_Smoothness):
    """The mixed weight on a box: ω = ∏ ((1 + (πℓk_j)²)/(1 + (πℓ)²))^s / γ_j, over the axes with k_j > 0.

    Args:
        gamma: γ, as one positive number or one for each axis. The smaller it is, the more that axis
            and its interactions cost. The default is 2/d, or 1 if that is less.
        length: ℓ, from 0.0001 to 1. Values that are farther apart than a few ℓ are unrelated.

    >>> mn.BoxSobolev(s=2, gamma=(1, 0.1)).values(mn.Cosine(2), 4)
    array([ 1.,  1., 10., 10.])
    """

    gamma: float | tuple[float, ...] | None = None
    length: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "length", real_number(self.length, "length", 1e-4, 1))
        if self.gamma is not None:
            given = tuple(real_number(each, "gamma", 1e-100, 1e100) for each in np.ravel(self.gamma).tolist())
            object.__setattr__(self, "gamma", given if np.ndim(self.gamma) else given[0])

    def values(self, basis: Basis, p: int) -> Array:
        gamma = self.by_axis(basis)
        k = np.asarray(basis.modes(p).frequency)
        return np.where(k > 0, self.along_axis(k) / gamma, 1).prod(axis=1)

    def along_axis(self, k: np.ndarray) -> Array:
        """The factor for a frequency k > 0, before γ."""
        first = (np.pi * self.length) ** 2
        return ((1 + first * np.square(k)) / (1 + first)) ** self.s

    def kernel(self, basis: Basis) -> kernels.Kernel:
        return kernels.BoxKernel(self.s, self.by_axis(basis), self.length)

    def by_axis(self, basis: Basis) -> tuple[float, ...]:
        """γ_j."""
        if not isinstance(basis, Cosine):
            raise InputError(f"BoxSobolev needs the Cosine basis, not {basis}.")
        if not isinstance(self.gamma, tuple):
            return (self.gamma or min(2 / basis.d, 1.0),) * basis.d
        if len(self.gamma) != basis.d:
            raise InputError(
                f"gamma must have one value for each of the {basis.d} axes, not {len(self.gamma)}."
            )
        return self.gamma


@dataclass(frozen=True)
class Unweighted(Weight):
    """The plain length of the coefficients: ω = 1. For random features ω = p, so that K_p is an average."""

    def is_averaging(self, basis: Basis) -> bool:
        return basis.averaged

    def values(self, basis: Basis, p: int) -> Array:
        return np.full(p, float(p if basis.averaged else 1))

    def kernel(self, basis: Basis) -> kernels.Kernel:
        if not isinstance(basis, RandomFeatures):
            raise InputError("p = ∞ needs a kernel, and with no weight only random features have one.")
        return kernels.ClosedForm(partial(limiting_kernel, basis))


@dataclass(frozen=True)
class FormulaWeight(Weight):
    """ω as a formula in the mode's degree k, its eigenvalue l and its place j, counted from 1.

    >>> mn.FormulaWeight("1 + k^2").values(mn.Fourier(1), 5)
    array([1., 2., 2., 5., 5.])
    """

    text: str

    def __post_init__(self) -> None:
        Formula(self.text, MODE_NAMES)

    def values(self, basis: Basis, p: int) -> Array:
        modes = basis.modes(p)
        return Formula(self.text, MODE_NAMES)(
            np.column_stack([modes.degree, modes.eigenvalue, np.arange(1, p + 1)])
        )

    def kernel(self, basis: Basis) -> kernels.Kernel:
        raise InputError("p = ∞ needs a kernel: for a typed weight none is known. Use a finite p.")


@dataclass(frozen=True)
class NTKWeight(Weight):
    """The reciprocal Mercer eigenvalues of the neural tangent kernel of a two-layer ReLU network."""

    def values(self, basis: Basis, p: int) -> Array:
        d = self._dimension(basis)
        degrees, index = np.unique(basis.modes(p).degree, return_inverse=True)
        return 1 / np.array([kernels.ntk_eigenvalue(d, int(k)) for k in degrees])[index]

    def kernel(self, basis: Basis) -> kernels.Kernel:
        self._dimension(basis)
        return kernels.ClosedForm(kernels.neural_tangent_kernel)

    def _dimension(self, basis: Basis) -> int:
        if not isinstance(basis, NTKHarmonics):
            raise InputError(f"NTKWeight needs the NTKHarmonics basis, not {basis}.")
        return basis.d


@dataclass(frozen=True)
class CustomWeight(Weight):
    """Any positive `function` of the mode table.

    For p = ∞, also give the sum of its series: `closed_form(X, Z)`, of shape (len(X), len(Z)).
    """

    function: Callable[[Modes], ArrayLike]
    closed_form: Pairwise | None = None

    def values(self, basis: Basis, p: int) -> Array:
        return np.asarray(self.function(basis.modes(p)))

    def kernel(self, basis: Basis) -> kernels.Kernel:
        if self.closed_form is None:
            raise InputError(
                "p = ∞ needs a kernel, and this weight has none. Use a finite p, or give "
                "CustomWeight a closed_form."
            )
        return kernels.ClosedForm(self.closed_form)
