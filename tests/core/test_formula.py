"""Targets typed as formulas."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minnorm_core import Formula, InputError

X = np.array([[0.25, -2, 3], [-0.5, 1, 0]])
x, y, z = X.T


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("abs(sin(3*pi*x))", np.abs(np.sin(3 * np.pi * x))),
        ("-x^2 + 2^3^2", 512 - x**2),
        ("X² − π·Y", x**2 - np.pi * y),
        ("(x > 0) - (y > 0) + max(x3, 1)", [4, 0]),
        ("7", [7, 7]),
    ],
)
def test_values(text, expected):
    np.testing.assert_allclose(Formula(text)(X), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + * 2", "“x + ▸* 2”"),
        ("sine(x)", "“sine(x)” is not allowed"),
        ("x.real", "“x.real” is not allowed"),
        ("__import__('os')", "is not allowed"),
        ("1 + log(x)", "“log(x)” is not finite, or too large, at the point (-0.5, 1, 0)"),
        ("9^9^9^9", "“9^9^9” is not finite"),
        ("min(x)", "needs 2 argument"),
        ("x4", "this domain has 3"),
        ("x" + "+x" * 41, "at most 40 operations"),
        ("1" * 201, "at most 200 characters"),
    ],
)
def test_mistakes_are_pointed_at(text, message):
    with pytest.raises(InputError) as refusal:
        Formula(text)(X)
    assert message in str(refusal.value)


@given(
    st.lists(st.sampled_from([*"xyz0129+-*/^%()<.,e ", "sin(", "log(", "1e400", "\0", "True"]), max_size=9)
)
def test_any_text_gives_finite_values_or_a_refusal(parts):
    with contextlib.suppress(InputError):
        assert np.isfinite(Formula("".join(parts))(X)).sum() == len(X)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("sin x", "sin(x)"),
        ("2(x+1)", "2 * (x + 1)"),
        ("|x|", "abs(x)"),
        ("y = x^2", "x^2"),
        ("0,5*x", "0.5 * x"),
        ("f(x) = 2x cos 2πx", "2 * x * cos(2 * pi * x)"),
        ("exp x^2", "exp(x^2)"),
        ("1e-3x(1-x)", "0.001 * x * (1 - x)"),
    ],
)
def test_handwriting_gets_its_spelling(written, meant):
    with pytest.raises(InputError) as refusal:
        Formula(written)
    assert str(refusal.value).endswith(f"Write it as {meant}")
