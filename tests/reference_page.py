"""Writes docs/reference.md from the docstrings: `make reference`."""

import inspect
import re
from pathlib import Path

import minnorm_core as mn
from minnorm_core import estimator
from minnorm_core.drawing import Drawable

PAGE = Path(__file__).parents[1] / "docs/reference.md"
INTRODUCTION = """# API reference

`make reference` writes this page from the docstrings, and the tests run its examples. In them `mn` is
`minnorm_core` and `np` is NumPy.
Every fit, curve and study result has `.plot()`; see [Library](library.md#plots).
"""
METHODS = {
    mn.Interpolant: ["__call__"],
    mn.ErrorCurve: ["plateau"],
    mn.Basis: ["values", "evaluate"],
    mn.Domain: ["mesh_norm", "separation_radius", "distance"],
    mn.Problem: ["points", "draw", "fit", "curves", "error"],
    mn.Experiment: ["changed"],
    mn.Table: ["dataset"],
    estimator.MinNormRegressor: ["fit", "predict"],
    mn.Weight: ["values", "kernel"],
    mn.studies.Ensemble: ["withheld", "quantile"],
    mn.studies.PowerFunction: ["maximum"],
}


def signature(thing):
    is_result = inspect.isclass(thing) and issubclass(thing, Drawable)  # only the library makes these
    if isinstance(thing, property) or is_result or inspect.isabstract(thing):
        return ""
    try:
        parameters = inspect.signature(thing, annotation_format=3).parameters.values()
    except ValueError:
        return ""
    bare = [
        each.replace(annotation=each.empty)
        for each in parameters
        if each.name not in ("self", "args", "kwargs")
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(bare)))


def markdown(thing):
    text = inspect.getdoc(thing)
    text = re.sub(r"^(Args|Attributes):\n", "", text, flags=re.M)
    text = re.sub(r"^    ([\w, ]+): ", r"- `\1`: ", text, flags=re.M)
    return re.sub(r"^(>>>.*)", r"```pycon\n\1\n```", text, count=1, flags=re.M | re.S)


def page():
    parts = [INTRODUCTION]
    for prefix, module in [("mn", mn), ("mn.studies", mn.studies), ("estimator", estimator)]:
        parts.append(f"## `{module.__name__}`\n")
        named = {name: getattr(module, name) for name in module.__all__}
        for name, thing in sorted(named.items(), key=lambda item: inspect.isclass(item[1])):
            if not inspect.ismodule(thing):
                parts.append(f"### {name}\n\n`{prefix}.{name}{signature(thing)}`\n\n{markdown(thing)}\n")
                members = {method: getattr(thing, method) for method in METHODS.get(thing, ())}
                parts += [
                    f"`.{method}{signature(each)}`: {markdown(each)}\n" for method, each in members.items()
                ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
