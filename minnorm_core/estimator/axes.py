"""The box's kernel matrix axis by axis, quickly enough to be made many times while choosing."""

from functools import lru_cache

import numpy as np
from scipy.fft import dct
from scipy.linalg import lapack

from ..fitting.samples import Samples
from ..measure.scores import Gram
from ..support.arrays import Array
from ..weights import BoxSobolev

STEPS = 2**15  # across the box; the points are rounded to these, and the series has as many terms
ROUNDS = 4
GAMMAS = 1e-4, 10
FIRST_RIDGE = 0.1
LEAST_RIDGE = 1e-7  # relative to the kernel's diagonal


class Axes:
    """A product of two cosines is a sum of two, so k_s(x, z) = g(x − z) + g(x + z) for one table g."""

    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        self._steps = np.rint((samples.X.T + 0.5) * STEPS).astype(np.intp)

    def gram(self, weight: BoxSobolev, gamma: tuple[float, ...]) -> Gram:
        matrices = self._matrices(weight)
        rest = gamma[0] * matrices[0]
        for each, matrix in zip(gamma[1:], matrices[1:], strict=True):
            rest += each * matrix * (1 + rest)
        return Gram(np.ones(len(rest)), rest)

    def relevance(self, weight: BoxSobolev, start: tuple[float, ...]) -> tuple[float, ...]:
        """Each γ_j is scaled by how much of the fit depends on that axis, over how much would by chance.

        These are MacKay's updates. They climb the likelihood of the matching Gaussian process.
        """
        y, counts = self._samples.y, self._samples.counts
        matrices = self._matrices(weight)
        gamma = np.array(start)
        ridge = FIRST_RIDGE
        for _ in range(ROUNDS if y.any() else 0):
            factors = 1 + gamma[:, None, None] * matrices
            K = factors.prod(axis=0)
            ridge = max(ridge, LEAST_RIDGE * K.diagonal().max())
            G = _inverse(K + np.diag(ridge / counts))
            amounts = G @ y
            observed = np.outer(amounts, amounts) * (len(y) / (amounts @ y))
            # The part of K that depends on axis j is K·(1 − 1/factor_j).
            shares = (1 - 1 / np.where(factors, factors, 1)).reshape(len(gamma), -1)
            found, expected = (shares @ (each * K).ravel() for each in (observed, G))
            gamma = np.clip(
                gamma * np.divide(found, expected, out=np.ones_like(gamma), where=expected > 0), *GAMMAS
            )
            ridge *= (observed.diagonal() / counts).sum() / (G.diagonal() / counts).sum()
        return tuple(gamma.tolist())

    def _matrices(self, weight: BoxSobolev) -> Array:
        table = _table(BoxSobolev(weight.s, length=weight.length))
        out = np.empty((*self._steps.shape, self._steps.shape[1]))
        for matrix, steps in zip(out, self._steps, strict=True):
            np.add(table[steps[:, None] - steps], table[steps[:, None] + steps], out=matrix)
        return out


@lru_cache(maxsize=32)
def _table(weight: BoxSobolev) -> Array:
    """g over two periods, so that every sum and every difference is an index. A period is twice the box."""
    half = dct(np.append(0, 1 / weight.along_axis(np.arange(1, STEPS + 1))), type=1) / 2
    return np.concatenate([half, half[-2::-1], half[1:], half[-2:0:-1]])


def _inverse(matrix: Array) -> Array:
    upper = lapack.dpotri(lapack.dpotrf(matrix.T, overwrite_a=1)[0], overwrite_c=1)[0]
    return upper + np.triu(upper, 1).T
