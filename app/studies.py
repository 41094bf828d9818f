"""Each study's claim, and the figures that test it: what each computes, and from which settings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from minnorm_core import Experiment, InputError, PrecisionError, Torus, samplers, studies
from minnorm_core.studies.tasks import Progress
from minnorm_core.support.arrays import Array

from . import store
from .chart import Figure
from .config import CONFIG
from .pictures import Request, Snapshot, snapshot
from .plots import convergence, ensemble, landscape, optimal, peak, rates
from .pools import STUDIES
from .setups import Setup
from .store import CACHE, ORDERS, without
from .tasks import Compute, remote


@dataclass(frozen=True)
class Job:
    experiment: Experiment
    length: int
    seeds: range


@dataclass(frozen=True)
class Part:
    """One figure. Only a change in a setting that it does not ignore computes it again."""

    compute: Compute
    draw: Callable[[Any, Experiment], Figure]
    ignores: tuple[str, ...] = ("p",)
    many: bool = False  # whether it uses the number of draws
    every_s: bool = False  # whether it ignores s only because it draws the paper's five values
    taps: str = ""  # the setting on the y axis, which a click sets along with p
    applies: Callable[[Experiment], bool] = lambda experiment: True

    def job(self, setup: Setup) -> Job:
        key = without(setup.experiment, *self.ignores)
        if self.every_s and setup.experiment.s not in ORDERS:
            key = replace(key, s=setup.experiment.s)
        return Job(
            key,
            store.curve_length(key),
            range(key.seed, key.seed + (setup.display.draws if self.many else 1)),
        )


@dataclass(frozen=True)
class Study:
    claim: str
    parts: tuple[Part, ...]
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)
    chooses: tuple[str, ...] = ()  # settings whose controls have no effect here


def _remotely(study: Callable[..., Any]) -> Compute:
    return lambda job, progress: remote(
        progress, study, job.experiment.problem, job.experiment.seed, job.length
    )


def _ensemble(job: Job, progress: Progress[Any]) -> ensemble.Statistics:
    orders = store.orders(job.experiment)

    def summarised(share: float, so_far: Callable[[], studies.Ensemble]) -> None:
        progress(share, lambda: ensemble.Statistics.of(so_far(), orders))

    arguments = job.experiment.problem, store.weights(job.experiment, orders), job.length, job.seeds
    if (
        store.is_light(job.experiment) and len(job.seeds) > 1
    ):  # the first draw is the main view's, and usually cached
        first = store.curves(job.experiment, job.length).errors
        summarised(1 / len(job.seeds), lambda: studies.Ensemble(np.array([list(first.values())])))
    found = studies.many_draws(*arguments, extended=True, executor=STUDIES, progress=summarised)
    return ensemble.Statistics.of(found, orders)


def _two_fits(job: Job, progress: Progress[Any]) -> tuple[Snapshot, ...]:
    return tuple(CACHE.get(snapshot, Request(replace(job.experiment, s=s), None)) for s in (0, 1))


def _section(job: Job, progress: Progress[Any]) -> tuple[Array, Array, Array]:
    return studies.kernel_section(
        job.experiment.problem.basis, job.experiment.problem.weight, job.experiment.p
    )


def _rates(job: Job, progress: Progress[Any]) -> studies.Rates:
    problem = job.experiment.problem
    if job.experiment.uses("points"):
        raise InputError("A rate needs ever more samples. Choose a sampler in place of the edited points.")
    most = min(CONFIG.max_n, 400 if problem.basis.domain.dim <= 2 else 200)
    sizes = np.unique(np.geomspace(10, most, 11).round()).astype(int).tolist()
    return studies.rates(problem, sizes, job.experiment.seed, executor=STUDIES, progress=progress)


def _dimensions(job: Job, progress: Progress[Any]) -> dict[tuple[str, int], studies.Rates]:
    e, sizes = job.experiment, [n for n in (16, 32, 64, 128, 256) if n <= CONFIG.max_n]
    if e.s <= 0.5:
        raise InputError("Neither weight has a kernel unless s > 0.5. Raise s.")
    sampler = e.problem.sampler if e.sampler in Experiment(d=2).options("sampler") else samplers.sparse_grid
    return studies.rates_by_dimension(
        e.s, e.r, sampler, range(1, 5), sizes, e.seed, executor=STUDIES, progress=progress
    )


def _coefficients(job: Job, progress: Progress[Any]) -> tuple[Array, Array]:
    e, fit = job.experiment, store.fit(job.experiment)
    problem, f = e.problem, fit.f
    if f is None and fit.error is not None:  # withheld in float64
        with suppress(PrecisionError):
            f = remote(progress, problem.fit, e.p, e.seed, True)
    true = CACHE.peek(studies.target_coefficients, *(key := (problem.basis, problem.target, job.length)))
    if true is None:
        true = CACHE.put(
            studies.target_coefficients, key, remote(progress, studies.target_coefficients, *key)
        )
    if f and f.split:  # f_∞ has more than its head, so it is expanded like a target
        return studies.target_coefficients(f.basis, f, job.length), true
    return f.coefficients if f else np.empty(0), true


def _bias_variance(job: Job, progress: Progress[Any]) -> studies.BiasVariance:
    return studies.bias_variance(
        job.experiment.problem, job.length, job.seeds, executor=STUDIES, progress=progress
    )


def _landscape(name: str, job: Job, progress: Progress[Any]) -> tuple[Array, Array]:
    e = job.experiment
    rows = np.arange(0, 6.1, 0.25) if name == "s" else np.arange(3, min(121, CONFIG.max_n + 1), 3)
    problems = [e.changed(**{name: value}).problem for value in rows.tolist()]

    def labelled(share: float, so_far: Callable[[], Array]) -> None:
        progress(share, lambda: (rows, so_far()))

    narrow_peak = isinstance(e.problem.basis.domain, Torus)  # wide ones would take a minute to resolve
    length = max(200, round(2.5 * e.n)) if name == "s" else 240
    return rows.astype(float), studies.landscape(
        problems, e.seed, min(length, CONFIG.max_p), extended=narrow_peak, executor=STUDIES, progress=labelled
    )


def _has_target(experiment: Experiment) -> bool:
    return experiment.data is None


PAPER = {
    name: getattr(Experiment(), name)
    for name in ("basis", "d", "weight", "target", "sampler", "p", "s", "seed", "noise", "ridge", "q", "data")
}
SIZES, MEASURING = ("n", "p"), ("noise", "ridge", "q")
STUDY = {
    "draws": Study(
        r"Figures 1 and 2. Over random draws the error falls, peaks at $p\approx n$, and falls again to a"
        r" plateau that depends on $s$. "
        "A few bad draws make the mean peak far higher than the median.",
        (
            Part(_ensemble, ensemble.figure, ("p", "s"), many=True, every_s=True),
            Part(
                _two_fits,
                ensemble.two_fits,
                ("s",),
                applies=lambda e: _has_target(e) and e.problem.basis.domain.dim == 1,
            ),
        ),
        {"Figure 1": PAPER | {"n": 35, "draws": 100}}
        | {f"Figure 2, n = {n}": PAPER | {"n": n, "draws": 100} for n in (105, 205)},
    ),
    "peak": Study(
        r"At $p\approx n$ the system is square and nearly singular, and the coefficients can be as large as"
        r" $\|y\|/\sigma_{\min}$. "
        "The fit then follows the accidents of its draw: the peak is variance, and a small ridge removes it.",
        (
            Part(_remotely(studies.anatomy), peak.anatomy, ("p", "q")),
            Part(_coefficients, peak.coefficients, ("q",), applies=_has_target),
            Part(_bias_variance, peak.bias_variance, ("p", "q"), many=True, applies=_has_target),
            Part(_remotely(studies.ridge_curves), peak.ridges, ("p", "ridge")),
        ),
    ),
    "convergence": Study(
        r"Theorem 3.1 and Corollary 3.2. If $K=\sum_k\omega_k^{-1}\varphi_k\otimes\varphi_k$ converges, then"
        r" $\|f_p-f_\infty\|\to0$, at a speed "
        r"set by $\alpha_p=\sup|K-K_p|$, and so the error levels off. For $s\le d/2$ there is no kernel and"
        r" no limit.",
        (
            Part(_remotely(studies.convergence), convergence.distances),
            Part(_section, convergence.kernels, ("n", "seed", *MEASURING)),
        ),
        {
            name: PAPER | {"sampler": "jittered", "n": 12, "p": 25, "s": s}
            for name, s in (("A limit", 1), ("No limit", 0.25))
        },
    ),
    "rates": Study(
        r"Theorems 4.2, 5.2 and 5.4. With $r$ derivatives in $d$ dimensions, $E_\infty(f,f_\infty)\le"
        r" Ch_X^{s-d/2}$ for $s\le r$, and "
        r"$Ch_X^{r-d/2}(h_X/q_X)^{s-r}$ for $s>r$. These are upper bounds with unknown $C$: compare slopes,"
        r" and expect the data to be steeper.",
        (Part(_rates, rates.against_h, SIZES), Part(_rates, rates.against_n, SIZES)),
        {
            "s ≤ r": PAPER | {"target": "analytic", "sampler": "low-discrepancy", "s": 2},
            "s > r": PAPER | {"target": "power", "r": 2.5, "s": 4},
        },
        chooses=SIZES,
    ),
    "dimension": Study(
        r"Proposition D.1, corrected. The mixed weight has a kernel for $s>1/2$ and the rate $h_X^{s-1/2}$ in"
        r" every dimension, where the isotropic one "
        r"needs $s>d/2$ and gives $h_X^{s-d/2}$. On sparse grids its rate in $n$ depends on $d$ only through"
        r" logarithms.",
        (Part(_dimensions, rates.by_dimension, (*SIZES, *MEASURING)),),
        {
            "Sparse grids": (
                PAPER | {"d": 2, "weight": "mixed", "target": "product", "sampler": "sparse", "s": 2, "r": 2}
            )
        },
        chooses=(*SIZES, *MEASURING, "basis", "d", "weight", "target", "formula"),
    ),
    "optimal": Study(
        r"Theorem 3.4. If the target has finite norm, interpolating costs almost nothing: correct its best"
        r" approximation $h$ by the minimum-norm "
        r"interpolant $g_p$ of $f-h$, and $\|f-(h+g_p)\|_2\le\|f-h\|_2+\varepsilon$ for large $p$. But $h$"
        r" needs all of $f$, which no method has.",
        (Part(_remotely(studies.near_optimal), optimal.figure, ("p", *MEASURING)),),
        chooses=("p", *MEASURING),
    ),
    "landscape": Study(
        r"The peak is a ridge along $p=n$, and the weight matters only beyond it, where $E_q(f,f_p)\to"
        r" E_q(f,f_\infty)$. Click anywhere to set the sliders.",
        (
            Part(
                partial(_landscape, "n"),
                partial(landscape.figure, "n", "samples n"),
                SIZES,
                taps="n",
                applies=lambda e: not e.uses("points"),
            ),
            Part(
                partial(_landscape, "s"),
                partial(landscape.figure, "s", "smoothness s"),
                ("p", "s"),
                taps="s",
                applies=lambda e: e.uses("s"),
            ),
        ),
    ),
}
