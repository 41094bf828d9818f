"""The solutions for every p under a ridge that grows like p, as it does when the norm is p·Σc².

No factorisation then carries over from one p to the next, so each takes a Cholesky of its own.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, lapack

from ..support.arrays import Array
from .echelon import Echelon
from .probing import ROUNDING, probes, rms, squares
from .solutions import Solutions

BLOCK = 128  # values of p


def roots(system: Echelon, ridge: float) -> Iterator[Array]:
    """For each p, U with UᵀU = T_p T_pᵀ + ρp on the rows that p modes reach. NaN if rounding defeats it."""
    gram = np.zeros((len(system.T),) * 2, order="F")
    for p, column in enumerate(system.T.T, start=1):
        rank = system.rank(p)
        if not rank:
            yield np.empty((0, 0))
            continue
        gram = blas.dsyr(1.0, column, a=gram, overwrite_a=1)
        shifted = gram[:rank, :rank].copy(order="F")
        shifted.flat[:: rank + 1] += ridge * p
        root, failed = lapack.dpotrf(shifted, overwrite_a=1)
        yield root * np.nan if failed else root


def averaged_path(system: Echelon, ridge: float) -> Iterator[Solutions]:
    sides = np.column_stack([system.z, probes(len(system.z))])
    sizes = np.cumsum(squares(system.T.T))  # the trace of T_p T_pᵀ
    factors = roots(system, ridge)
    for start in range(0, system.size, BLOCK):
        stop = min(start + BLOCK, system.size)
        amounts = np.zeros((stop - start, *sides.shape))
        for each, root in zip(amounts, factors, strict=False):
            if rank := len(root):
                each[:rank] = lapack.dpotrs(root, sides[:rank])[0]
        own = np.tri(stop - start, stop, start)[:, None]
        c = np.tensordot(amounts, system.T[:, :stop], (1, 0)) * own
        gain = rms(np.linalg.norm(c[:, 1:], axis=2))
        # Rounding in the Gram matrix acts like a change in the data, unless it swamps an eigenvalue.
        noise = ROUNDING * sizes[start:stop] / np.sqrt(len(system.z) or 1)
        shift = noise * np.linalg.norm(amounts[..., 0], axis=1)
        swamped = noise * rms(np.linalg.norm(amounts[..., 1:], axis=1)) > 0.25
        yield Solutions(c[:, 0].copy(), np.where(swamped, np.inf, shift * gain), shift, gain)
