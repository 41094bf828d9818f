"""The product kernel on a box. Its head is a whole cube of frequencies, k_j ≤ K."""

import math
from dataclasses import dataclass

import numpy as np

from ..bases import Cosine
from ..bases.cosine import cosines
from ..domains.grid import round_up
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel
from .ewald import Ewald
from .torus import outside_cube

EWALD_DEGREE = 24  # from here on, the short-range part meets a point's image in one face at most


@dataclass(frozen=True)
class BoxKernel(Kernel):
    """∏_j (1 + γ_j·k_s(x_j, z_j)), where k_s has no constant and its first cosine has variance 1."""

    s: float
    gamma: tuple[float, ...]  # for each axis
    length: float = 1

    def __post_init__(self) -> None:
        require_convergence(self.s, 0.5, "on a box")

    def _split(self, size: int) -> Split:
        d = len(self.gamma)
        K = max(math.floor(size ** (1 / d) + 0.25) - 1, 0)
        K = round_up(K + 1, 1) - 1 if d == 1 else K
        count = max(K, EWALD_DEGREE) + 1
        shift = self.length**-2
        ewald = Ewald(1, self.s, (math.pi * count) ** 2, damping=shift, shift=shift)
        unit = (shift + math.pi**2) ** self.s
        variances = unit * ewald.head((np.pi * np.arange(1, count)) ** 2)

        def short(x: Array, z: Array) -> Array:
            """One axis's kernel, less its head."""
            direct = ewald.tail(np.square(x[:, None] - z))
            mirrored = ewald.tail(np.square(1 - np.abs(x[:, None] + z)))
            return unit * (direct + mirrored - ewald.mean_of_tail)

        def factors(x: Array, z: Array, gamma: float) -> tuple[Array, Array]:
            """One axis's kernel, as its part up to K and the rest."""
            distinct, index = np.unique(x, return_inverse=True)  # few, on a grid
            modes = cosines(np.append(distinct, z), count)[:, 1:]
            left = modes[: len(distinct)] * variances
            right = modes[len(distinct) :].T
            high = left[:, K:] @ right[K:] + short(distinct, z)
            return (1 + gamma * (left[:, :K] @ right[:K]))[index], gamma * high[index]

        def tail(X: Array, Z: Array) -> Array:
            if d == 1 and K >= EWALD_DEGREE:  # the cube holds the whole head
                return self.gamma[0] * short(X[:, 0], Z[:, 0])
            outside = outside_cube(map(factors, X.T, Z.T, self.gamma, strict=True))
            return outside if size else outside + 1

        frequency = np.asarray(Cosine(d).modes((K + 1) ** d).frequency)
        head = np.where(frequency > 0, np.multiply(self.gamma, variances[frequency - 1]), 1).prod(axis=1)
        return Split(head if size else head[:0], tail, 4 * ewald.table.error)


@sobolev_kernel.register
def _(basis: Cosine, s: float) -> Kernel:
    if basis.d > 1:
        return sobolev_kernel.dispatch(object)(basis, s)
    return BoxKernel(s, ((1 + math.pi**2) ** -s,))
