"""An experiment as a short Python script."""

import math

import numpy as np

from minnorm_core import Experiment
from minnorm_core.support.arrays import Array

from ..compute.results import curve_length

TEMPLATE = '''"""An experiment exported from minnorm."""

import math

import minnorm_core as mn

experiment = mn.Experiment(
{settings}
)
problem, seed = experiment.problem, experiment.seed
X, y = problem.draw(seed)

(curve,) = problem.curves([problem.weight], p_max={length}, seed=seed, extended=True)
print("plateau", curve.plateau)
print("mesh norm", problem.basis.domain.mesh_norm(X))
print("separation radius", problem.basis.domain.separation_radius(X))
try:
    f = problem.fit(experiment.p, seed, extended=True)
    print("error", problem.error(f, seed))
    print("norm", f.norm)
except (mn.InputError, mn.PrecisionError) as reason:
    print("no fit:", reason)
'''


def script(experiment: Experiment, more: str = "") -> str:
    """Users' text enters only through `ascii`, so it is always a string literal. `more` is our own code."""
    idle = {name for name in ("formula", "points", "r", "omega", "features") if not experiment.uses(name)}
    if "points" in idle or not experiment.ids:
        idle.add("ids")
    values = {name: getattr(experiment, name) for name in experiment.kinds() if name not in idle}
    if "points" in idle and experiment.sampler == "edited":
        del values["sampler"]
    lines = [f"{name}={'math.inf' if value == math.inf else ascii(value)}" for name, value in values.items()]
    if data := experiment.data:
        lines.append(
            f"data=mn.Dataset(mn.{data.domain!r}, {_literal(data.X)}, {_literal(data.y)}, {data.name!a},"
            f" level={data.level!r})"
        )
    source = TEMPLATE.format(
        settings="\n".join(f"    {line}," for line in lines), length=curve_length(experiment, experiment.p)
    )
    return f"{source}\n{more}" if more else source


def _literal(values: Array) -> str:
    return repr(np.asarray(values).tolist())
