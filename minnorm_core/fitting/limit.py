"""f_∞: the kernel interpolant, by the same QR as finite p."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, qr

from ..bases import Basis
from ..kernels import Kernel, Split
from ..linalg import Cholesky, Stacked
from ..linalg.probing import PROBES, ROUNDING, probes, rms, squares
from ..support.arrays import EPS, Array
from ..support.errors import InputError, PrecisionError
from .interpolant import TOLERANCE, Interpolant, resolved
from .samples import Samples

MAX_SAMPLES = 10_000
TEST_POINTS = 256
RIDGE_TEST_POINTS = 8
TINY = float(np.finfo(float).tiny)
TAIL_SHARE = 0.2  # of the error; if the tail causes less, a larger head gains too little
SAFE_RIDGE = 1e6  # times the rounding in K; from here on no gap between samples can magnify much


def kernel_fit(basis: Basis, kernel: Kernel, samples: Samples, ridge: float) -> Interpolant:
    """Solve with ever larger heads until the tail's rounding no longer matters."""
    return best_system(basis, kernel, samples, ridge).f


@dataclass(frozen=True, eq=False)
class KernelSystem:
    """K + ρ = BᵀB on the samples, where B stacks the head's leading features on a Cholesky factor.

    That is of the rest: the tail, and the features that are too small to need more care than it.
    """

    f: Interpolant
    relative_error: float
    tail_error: float  # the part of it that a larger head would remove
    shift: float  # the change in the data that rounding amounts to
    split: Split
    leading: int
    noise: float  # in each entry of the rest's Gram matrix
    cholesky: Cholesky
    factor: Stacked


def best_system(
    basis: Basis, kernel: Kernel, samples: Samples, ridge: float, wanted: float = 0
) -> KernelSystem:
    """`wanted` is a relative error that is good enough."""
    n = len(samples.X)
    if n > MAX_SAMPLES:
        raise InputError(f"p = ∞ takes at most {MAX_SAMPLES:,} samples, not {n:,}.")
    samples, consistent = _without_blind_spot(basis, samples, ridge)
    wanted = wanted or (1e-9 if n <= 1000 else 1e-6)  # for large n, each larger head costs seconds
    best = None
    tried = set()
    # A ridge lifts the small eigenvalues, so a small head is often enough.
    for size in (*((0, n) if ridge else ()), *kernel.head_sizes(n)):
        split = kernel.split(size)
        if len(split.head) not in tried:
            tried.add(len(split.head))
            system = _solve(basis, split, samples, ridge, consistent and not ridge)
            best = system if best is None or system.relative_error < best.relative_error else best
            is_near_best = system.tail_error / TAIL_SHARE <= system.relative_error <= TOLERANCE
            if system.tail_error <= wanted or is_near_best:
                break
    if best is None or not best.relative_error <= TOLERANCE:
        raise PrecisionError(
            "float64 cannot resolve the interpolant at p = ∞: for so smooth a kernel, some samples "
            "are too close together or the holes between them too large. Lower s or n, spread the "
            "samples, or add a ridge."
        )
    return best


def _without_blind_spot(basis: Basis, samples: Samples, ridge: float) -> tuple[Samples, bool]:
    """The nearest data that the kernel can fit, and whether they are the data given."""
    blind = basis.blind_spot(samples.X)
    if blind is None:
        return samples, samples.consistent
    root = np.sqrt(samples.counts)
    unseen = qr(blind.directions / root[:, None], mode="economic")[0]
    missed = unseen @ (unseen.T @ (root * samples.y)) / root
    redundant = [] if ridge else qr(unseen.T, mode="r", pivoting=True)[1][: unseen.shape[1]]
    keep = np.delete(np.arange(len(root)), redundant)
    nearest = Samples(samples.X[keep], (samples.y - missed)[keep], samples.unit, samples.counts[keep])
    return nearest, samples.consistent and bool(np.abs(missed).max() <= 1e-12)


def _solve(basis: Basis, split: Split, samples: Samples, ridge: float, interpolates: bool) -> KernelSystem:
    X = samples.X
    n = len(samples.X)
    scale = np.sqrt(split.head)[:, None]
    features = split.features(basis, X)
    largest = np.maximum(features.max(axis=1), -features.min(axis=1))
    magnitude = float((largest / scale[:, 0].clip(TINY)).max(initial=0))  # of the basis at the samples
    leading, cholesky, noises = _factored_rest(split, X, features, ridge / samples.counts)
    noise = float(noises.max())
    factor = Stacked.of(features[:leading], cholesky)
    push = np.vstack([scale[:leading] * probes(leading), np.zeros((n, PROBES))])
    u = np.hstack([factor.shortest(np.column_stack([samples.y, probes(n)])), factor.null_part(push)])
    amounts = cholesky.backward(u[leading:])
    c = scale * np.vstack([u[:leading], features[leading:] @ amounts])

    # The estimate is that of finite p, with the sizes of the probes' fits measured at test points.
    Z = basis.domain.spread(
        RIDGE_TEST_POINTS if ridge > SAFE_RIDGE * noise * n else min(2 * n + 16, TEST_POINTS)
    )
    peaks = np.abs(basis.evaluate(c.T, Z).T + split.tail_sum(Z, X, amounts)).max(axis=0)
    lengths = np.linalg.norm(u, axis=0)
    probed = slice(1, PROBES + 1)
    pushed = slice(PROBES + 1, None)
    gain = max(float(rms(peaks[probed])), 1.0)
    weighted_gain = rms(lengths[probed])
    multipliers = np.linalg.norm(amounts[:, 0])
    head_shift = ROUNDING * magnitude * np.linalg.norm(c[:, 0])
    tail_shift = math.sqrt(noise * (noises @ amounts[:, 0] ** 2))
    drift = ROUNDING * magnitude * multipliers * rms(peaks[pushed])
    uncertainty = (head_shift + tail_shift) * gain + drift
    size = max(float(peaks[0]), float(np.abs(samples.y).max()), TINY)
    # Noise as large as an eigenvalue of K acts like a ridge, and then hides its own effect.
    felt = np.average(noises, weights=squares(amounts[:, probed]))
    swamped = not felt * weighted_gain**2 < 0.25

    norm = math.sqrt(u[:leading, 0] @ u[:leading, 0] + max(cholesky.energy(amounts[:, 0]), 0))
    f = Interpolant(
        basis,
        math.inf,
        resolved(norm, (head_shift + tail_shift) * weighted_gain) * samples.unit,
        interpolates,
        float(uncertainty * samples.unit),
        X,
        c[:, 0] * samples.unit,
        split,
        amounts[:, 0] * samples.unit,
    )
    total, from_tail = (math.inf, math.inf) if swamped else (uncertainty / size, tail_shift * gain / size)
    return KernelSystem(f, total, from_tail, head_shift + tail_shift, split, leading, noise, cholesky, factor)


def _factored_rest(split: Split, X: Array, features: Array, ridge: Array) -> tuple[int, Cholesky, Array]:
    """The number of leading features, the factor of the rest, and the rounding in each of its rows.

    The last features join the tail for as long as they add no more to K(x, x) than it does.
    """
    gram = split.tail_gram(X)
    of_tail = gram.diagonal().copy()
    from_each_on = np.cumsum(squares(features)[::-1])
    leading = int(np.count_nonzero(from_each_on >= of_tail.sum()))
    if leading < len(features):
        blas.dsyrk(1.0, features[leading:].T, beta=1.0, c=gram, overwrite_c=1)
    noises = split.accuracy * of_tail + 2 * EPS * (gram.diagonal() - of_tail)
    cholesky = Cholesky(gram, ridge, noises)
    return leading, cholesky, noises + cholesky.jitter
