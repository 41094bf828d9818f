"""The CPU time behind each tab, with nothing cached, at small, default and largest n."""

from contextlib import suppress

from minnorm_app.compute.calls import Call
from minnorm_app.compute.follower import curves_plan
from minnorm_app.compute.plans import Series
from minnorm_app.session.display import VIEWS
from minnorm_app.studies import study

from minnorm_core import InputError

from ..app.drawn import setup_of
from .report import ms, row, table

SIZES = 8, 35, 500
TRIED = 3  # parts of a long series, spread over it, from which the whole is estimated


def cpu_seconds(plan):
    if not isinstance(plan, Series):
        return sum(call.run().seconds for call in plan.calls)
    parts = list(plan.arguments)
    tried = parts[len(parts) // (2 * TRIED) :: max(len(parts) // TRIED, 1)]
    seconds = sum(Call(plan.call.function, (*plan.call.args, part)).run().seconds for part in tried)
    return seconds * len(parts) / len(tried)


def cost(view, n, seed):
    setup = setup_of(f"view={view}&n={n}&p={min(2 * n + 3, 1200)}&seed={seed}")
    if view == "explore":
        return cpu_seconds(curves_plan(setup.experiment))
    setup = setup.changed(**study(view).opening(setup.experiment))
    total = 0
    for part in study(view).parts:
        with suppress(InputError):
            total += cpu_seconds(part.plan(setup)) if part.applies(setup.experiment) else 0
    return total


def run():
    table("CPU time of each tab", "Tab", *(f"n = {n}" for n in SIZES))
    for view, label in VIEWS.items():
        cost(view, SIZES[0], 8400)  # loads modules and tables
        row(label, *(ms(cost(view, n, 8401)) for n in SIZES))
