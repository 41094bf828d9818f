"""The only tables from names to implementations. Menus, links and contract tests iterate over them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from . import samplers, targets
from .bases import Basis, Cosine, Fourier, Harmonics, Hermite, Legendre, NTKHarmonics, RandomFeatures
from .domains import Box, Domain, Interval, Line, Sphere, Torus
from .formula import Formula
from .measure.rule import Function
from .support.errors import InputError
from .weights import BoxSobolev, FormulaWeight, MixedSobolev, NTKWeight, Sobolev, Unweighted, Weight

MAX_COLUMNS = 64


@dataclass(frozen=True)
class Entry[T]:
    """One menu item. The first item of a table that applies to a basis is its default."""

    label: str
    make: T
    applies: Callable[[Basis], bool] = lambda basis: True
    uses: str = ""  # the one other setting that it depends on, if any
    symbol: str = r"\omega"  # of a weight's space, in LaTeX, with # for s


@dataclass(frozen=True)
class Space:
    label: str
    make: Callable[[int], Basis]
    dimensions: range = range(1, 2)


def _features(kind: str, domain: Callable[[int], Domain], d: int) -> Basis:
    return RandomFeatures(domain(d), kind)


def _flat(d: int) -> Domain:
    return Box(d) if d > 1 else Interval()


def _random(basis: Basis) -> bool:
    return isinstance(basis, RandomFeatures)


def _line(basis: Basis) -> bool:
    return basis.domain.dim == 1


def _compact(basis: Basis) -> bool:
    return not isinstance(basis.domain, Line)


def _torus(basis: Basis) -> bool:
    return isinstance(basis.domain, Torus) and basis.domain.d > 1


def _box(basis: Basis) -> bool:
    return isinstance(basis, Cosine)


def _sphere(basis: Basis) -> bool:
    return isinstance(basis.domain, Sphere)


BASES: Mapping[str, Space] = {
    "fourier": Space("Fourier (periodic)", Fourier, range(1, 7)),
    "legendre": Space("Legendre (interval)", lambda d: Legendre()),
    "harmonics": Space("Spherical harmonics", Harmonics, range(3, 9)),
    "ntk": Space("Neural tangent kernel", NTKHarmonics, range(3, 9)),
    "hermite": Space("Hermite (real line)", lambda d: Hermite()),
    "cosine": Space("Cosines (box)", Cosine, range(1, 9)),
    **{
        name + suffix: Space(label + where, partial(_features, kind, domain), dimensions)
        for suffix, where, domain, dimensions in (
            ("", "", _flat, range(1, MAX_COLUMNS + 1)),
            ("-torus", ", periodic", Torus, range(1, 7)),
            ("-sphere", ", sphere", Sphere, range(3, 9)),
        )
        for name, label, kind in (
            ("relu", "Random ReLU", "relu"),
            ("waves", "Random waves", "fourier"),
            ("tangent", "Tangent features", "tangent"),
        )
    },
}

WEIGHTS: Mapping[str, Entry[Callable[[Any], Weight]]] = {
    "ntk": Entry(
        "NTK eigenvalues",
        lambda s: NTKWeight(),
        lambda b: isinstance(b, NTKHarmonics),
        symbol=r"\mathrm{NTK}",
    ),
    "none": Entry("None", lambda s: Unweighted(), _random, uses="features"),
    "box": Entry("Mixed Sobolev", BoxSobolev, _box, uses="s", symbol=r"W^{#}_{\mathrm{mix}}"),
    "sobolev": Entry("Sobolev", Sobolev, lambda b: not (_box(b) or _random(b)), uses="s", symbol="W^{#}"),
    "mixed": Entry(
        "Mixed Sobolev",
        MixedSobolev,
        lambda b: _torus(b) and not _random(b),
        uses="s",
        symbol=r"W^{#}_{\mathrm{mix}}",
    ),
    "formula": Entry("Your formula", FormulaWeight, lambda b: not _random(b), uses="omega"),
}

TARGETS: Mapping[str, Entry[Callable[[Domain, Any], Function]]] = {
    "runge": Entry("Runge bump", targets.runge),
    "analytic": Entry("Analytic", targets.analytic),
    "polynomial": Entry("Polynomial of degree 4", targets.polynomial),
    "kink": Entry("Kink", targets.kink),
    "jump": Entry("Jump", targets.jump),
    "power": Entry("Smoothness r", targets.power, uses="r"),
    "product": Entry("Product, smoothness r", targets.product, lambda b: not _line(b), uses="r"),
    "odd": Entry("Odd harmonic xyz", targets.odd, _sphere),
    "formula": Entry("Your formula", lambda domain, text: Formula(text), _compact, uses="formula"),
}

SAMPLERS: Mapping[str, Entry[Any]] = {
    "uniform": Entry("Independent uniform", samplers.uniform, uses="seed"),
    "equispaced": Entry("Equispaced", samplers.equispaced, lambda b: not _sphere(b) and b.domain.d <= 6),
    "jittered": Entry("Jittered", samplers.jittered, uses="seed"),
    "low-discrepancy": Entry("Low discrepancy", samplers.low_discrepancy, uses="seed"),
    "clustered": Entry("Clustered", samplers.clustered, uses="seed"),
    "chebyshev": Entry("Chebyshev", samplers.chebyshev, _line),
    "lattice": Entry("Rank-1 lattice", samplers.lattice, _torus),
    "sparse": Entry("Sparse grid", samplers.sparse_grid, _torus),
    "fibonacci": Entry("Fibonacci", samplers.fibonacci, _sphere),
    "antipodal": Entry("Antipodal pairs", samplers.antipodal, _sphere, uses="seed"),
    "edited": Entry("Edited by hand", samplers.Given, _line, uses="points"),
}


@lru_cache(maxsize=32)
def bases_on(domain: Domain) -> list[tuple[str, int]]:
    """The name and d of every basis that lives on this domain."""
    spaces = [(name, d) for name, space in BASES.items() for d in space.dimensions]
    found = [(name, d) for name, d in spaces if BASES[name].make(d).domain == domain]
    if not found:
        raise InputError(f"No basis of the catalog lives on {domain.name}.")
    return found


def applicable[T](table: Mapping[str, Entry[T]], basis: Basis) -> dict[str, Entry[T]]:
    return {name: entry for name, entry in table.items() if entry.applies(basis)}
