"""The real data sets that ship in assets/data. Their sources are in the README there."""

from dataclasses import replace
from functools import cache

from minnorm_core import Dataset, read_table

from ..hosting.config import ASSETS

EXAMPLES = {
    "seattle": "Seattle temperatures, 2015",
    "magnetic": "Earth's magnetic field, 2025",
    "digits": "Handwritten digits, odd or even",
}
KINDS = {"digits": "box"}  # where the reader's guess would not do


@cache
def example(name: str) -> Dataset:
    """Links name these, so their fits stay about zero."""
    table = read_table(ASSETS / "data" / f"{name}.csv", KINDS.get(name))
    return replace(table.dataset(EXAMPLES[name]), level=0)


def example_name(data: Dataset) -> str | None:
    return next(
        (name for name, title in EXAMPLES.items() if title == data.name and example(name) == data), None
    )
