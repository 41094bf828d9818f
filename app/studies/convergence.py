"""f_p approaching f_∞, and K_p approaching K."""

from dataclasses import replace

import numpy as np

from minnorm_core import Experiment, InputError, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import number, p_text
from minnorm_core.studies import Convergence, KernelSection
from minnorm_core.support.arrays import Array, Indices

from ..compute.calls import ERRORS, NORM, SPACE, depends_on
from ..compute.plans import Together
from ..compute.results import curve_length, effort
from ..session.setup import Setup
from .base import PAPER, Part, Study, alone


@depends_on(*ERRORS)
def convergence(experiment: Experiment) -> Convergence:
    return studies.convergence(experiment.problem, experiment.seed, curve_length(experiment))


def convergence_figure(found: tuple[Convergence], experiment: Experiment) -> Figure:
    (result,) = found
    problem = experiment.problem
    past = result.p >= min(2 * problem.n, result.p[-2])
    try:
        problem.weight.kernel(problem.basis)
    except InputError as error:
        reason = str(error).partition(": ")[2].partition(". ")[0]
        sentences = [
            f"The theorem promises no limit, without a kernel: {reason}.",
            _course("The step", result.p[past], result.step[past]),
            _course("The largest $K_p(x,x)$", result.p[past], result.diagonal[past]),
        ]
    else:
        sentences = [_course("The distance", result.p[past], result.distance[past])]
        if not problem.basis.orthonormal:
            sentences.append("The paper's bound does not apply: here $K_p$ is a mean over random features.")
        elif not np.isnan(result.bound[-1]):
            sentences.append(f"At $p$ = {result.p[-1]} its bound is {number(result.bound[-1])}.")
    return replace(result.figure(), note=" ".join(sentences))


def _course(subject: str, p: Indices, values: Array) -> str:
    known = np.isfinite(values)
    if known.sum() < 2:
        return f"{subject} is lost in rounding for large $p$."
    (first, last) = map(number, values[known][[0, -1]])
    (start, end) = p[known][[0, -1]]
    if first == last:
        return f"{subject} stays at {first} from $p$ = {start} to {end}."
    verb = "falls" if values[known][-1] < values[known][0] else "rises"
    return f"{subject} {verb} from {first} at $p$ = {start} to {last} at {end}."


@depends_on(*SPACE, *NORM, "p")
def section(experiment: Experiment) -> KernelSection:
    return studies.kernel_section(experiment.problem.basis, experiment.problem.weight, experiment.p)


def section_plan(setup: Setup) -> Together:
    experiment = setup.experiment
    if experiment.p == np.inf:
        experiment.problem.weight.kernel(experiment.problem.basis)
    return alone(section.of(experiment, effort=effort(experiment, experiment.p)))


def section_figure(found: tuple[KernelSection], experiment: Experiment) -> Figure:
    (result,) = found
    figure = result.figure()
    p = p_text(experiment.p)
    if np.isnan(result.whole).all():
        note = f"There is no $K$. At $p$ = {p} the truncation peaks at {number(result.truncated.max())}."
    elif len(figure.charts) == 1:
        note = f"At $p$ = {p} they agree to 13 digits over most of this line. Lower $p$ or $s$ to part them."
    else:
        note = f"At $p$ = {p} they differ by at most {number(np.nanmax(result.gap))} along this line."
    return replace(figure, note=note)


def _opening(experiment: Experiment) -> dict[str, object]:
    """On the page's first settings the bound is 10²⁰ times the distance, and no use."""
    is_untouched = experiment.changed(seed=PAPER["seed"], p=PAPER["p"]) == Experiment()
    return dict(_FEW_SAMPLES) if is_untouched else {}


_FEW_SAMPLES = frozendict(sampler="jittered", n=12, p=25, s=1)
STUDY = Study(
    r"Theorem 3.1 and Corollary 3.2. If $K=\sum_k\omega_k^{-1}\varphi_k\otimes\varphi_k$ converges uniformly,"
    r" then $\|f_p-f_\infty\|\to0$ at a speed set by $\alpha_p=\sup|K-K_p|$, and so the error levels off."
    " How large $s$ must be for that depends on the basis.",
    (
        Part(lambda setup: alone(convergence.of(setup.experiment)), convergence_figure),
        Part(section_plan, section_figure),
    ),
    presets={"A kernel": PAPER | _FEW_SAMPLES, "No kernel": PAPER | _FEW_SAMPLES | {"s": 0.25}},
    opening=_opening,
)
