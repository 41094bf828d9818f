"""A target typed as a formula, evaluated by simpleeval with arithmetic and a few functions only."""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
lazy from simpleeval import SimpleEval

from .support.arrays import Array
from .support.errors import InputError

MAX_LENGTH = 200
MAX_OPERATIONS = 40
FUNCTIONS: dict[str, Any] = {
    name: getattr(np, name)
    for name in [
        "abs",
        "sign",
        "sqrt",
        "exp",
        "log",
        "log10",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "floor",
        "ceil",
    ]
} | {
    "ln": np.log,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "min": np.minimum,
    "max": np.maximum,
}
OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}
CONSTANTS = {"pi": np.pi, "e": np.e}
COORDINATES = {"x": 0, "y": 1, "z": 2} | {f"x{j + 1}": j for j in range(9)}
SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi", "²": "**2", "³": "**3"})
_NUMBER = r"(?<![a-z\d.])\d+\.?\d*(?:e[+-]?\d+)?"
_NAME = "(?:" + "|".join(sorted([*CONSTANTS, *COORDINATES], key=len, reverse=True)) + r")\b"
_FUNCTION = "(?:" + "|".join(sorted(FUNCTIONS, key=len, reverse=True)) + ")"
HANDWRITING = (
    (r"^(?:[a-z]|f ?\([a-z\d, ]*\)) ?=(?!=)", ""),  # y = …
    (r"(?<=\d),(?=\d)", "."),  # 0,5
    (r"pi(?=[xyz])", "pi "),
    (r"\|([^|]+)\|", r" abs(\1)"),
    (rf"\b({_FUNCTION}) ?((?:{_NUMBER} ?)?(?:{_NAME}(?: ?\*\* ?\d+)? ?)+)(?!\()", r"\1(\2)"),  # sin 2x
    (rf"(?>({_NUMBER})) ?(?=[a-z(])", r"\1*"),  # 2(x + 1)
    (rf"(\)|\b{_NAME}) ?(?=[a-z(])", r"\1*"),  # x(1 − x)
)


@dataclass(frozen=True)
class Formula:
    """A function of x, y, z or x1, x2, …, such as `abs(sin(3*pi*x))` or `x^2 + (y > 0)`."""

    text: str
    variables: tuple[str, ...] = field(default=(), repr=False)  # other names for the coordinates

    def __post_init__(self) -> None:
        _parse(self.text, self.variables)

    def __call__(self, X: Array) -> Array:
        tree = _parse(self.text, self.variables)
        places = {name: j for j, name in enumerate(self.variables)} or COORDINATES
        names = CONSTANTS | {name: X[:, j] for name, j in places.items() if j < X.shape[1]}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in COORDINATES.keys() - names.keys():
                raise InputError(
                    f"The formula uses “{node.id}”, but this domain has {X.shape[1]} coordinate(s)."
                )
        evaluator = SimpleEval(
            {kind: _on_floats(operator) for kind, operator in OPERATORS.items()},
            {name: _on_floats(function) for name, function in FUNCTIONS.items()},
            names,
        )

        def values(node: ast.expr) -> Array:
            with np.errstate(all="ignore"):
                return np.broadcast_to(np.asarray(evaluator.eval(self.text, node), float), len(X))

        result = values(tree)
        if not (np.abs(result) < 1e100).all():
            row = int(np.argmin(np.abs(result) < 1e100))
            parts = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp | ast.Call))
            culprit = [tree, *(node for node in parts if not abs(values(node)[row]) < 1e100)][-1]
            place = ", ".join(f"{value:.4g}" for value in X[row])
            where = f"({', '.join(self.variables)}) =" if self.variables else "the point"
            raise InputError(
                f"In the formula, “{_shown(culprit)}” is not finite, or too large, at {where} ({place})."
            )
        return result


def _on_floats(function: np.ufunc) -> Any:
    """Whole numbers would grow without bound in 9^9^9, and truth values cannot be subtracted."""
    return lambda *operands: function(*(np.asarray(operand, float) for operand in operands))


@lru_cache(maxsize=256)
def _parse(text: str, variables: tuple[str, ...]) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula may have at most {MAX_LENGTH} characters, not {len(text):,}.")
    source = " ".join(text.translate(SPELLINGS).lower().split())
    try:
        return _tree(source, variables)
    except InputError:
        if meant := _respelt(source, variables):
            raise InputError(f"The formula cannot be read as it is. Write it as {meant}") from None
        raise


def _respelt(source: str, variables: tuple[str, ...]) -> str:
    """What was meant by a formula written as on paper, if that can be told."""
    for pattern, replacement in HANDWRITING:
        source = re.sub(pattern, replacement, source)
    try:
        return _shown(_tree(source.strip(), variables))
    except InputError:
        return ""


def _tree(source: str, variables: tuple[str, ...]) -> ast.expr:
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError) as error:
        column = max((getattr(error, "offset", 0) or len(source) + 1) - 1, 0)
        marked = f"{source[:column]}▸{source[column:]}".replace("**", "^")
        raise InputError(
            f"The formula cannot be read at the mark: “{marked}”. Close every bracket, and write products"
            " with *."
        ) from None
    if _checked(tree, variables) > MAX_OPERATIONS:
        raise InputError(f"A formula may have at most {MAX_OPERATIONS} operations.")
    return tree


def _checked(node: ast.expr, variables: tuple[str, ...]) -> int:
    """The number of operations in `node`, all of which must be allowed."""
    match node:
        case ast.Constant(value=int() | float()):
            return 0
        case ast.Name(id=name) if name in CONSTANTS or name in (variables or COORDINATES):
            return 0
        case ast.UnaryOp(op=operator, operand=operand) if type(operator) in OPERATORS:
            operands = [operand]
        case ast.BinOp(left=left, op=binary, right=right) if type(binary) in OPERATORS:
            operands = [left, right]
        case ast.Compare(left=left, ops=[relation], comparators=[right]) if type(relation) in OPERATORS:
            operands = [left, right]
        case ast.Call(func=ast.Name(id=name), args=operands, keywords=[]) if name in FUNCTIONS:
            if len(operands) != FUNCTIONS[name].nin:
                raise InputError(f"In the formula, “{_shown(node)}” needs {FUNCTIONS[name].nin} argument(s).")
        case _:
            raise InputError(
                f"“{_shown(node)}” is not allowed in a formula. Use numbers,"
                f" {', '.join(variables or 'xyz')}, pi, e, "
                f"+ − * / ^ < > and the functions {', '.join(FUNCTIONS)}."
            )
    return 1 + sum(_checked(each, variables) for each in operands)


def _shown(node: ast.expr) -> str:
    return ast.unparse(node).replace(" ** ", "^")
