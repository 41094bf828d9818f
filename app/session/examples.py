"""The real data sets that ship in assets/data. Their sources are in the README there."""

from functools import cache

from minnorm_core import Dataset

from ..hosting.config import ASSETS
from ..tables import arrange, read_table

EXAMPLES = {"seattle": "Seattle temperatures, 2015", "magnetic": "Earth's magnetic field, 2025"}


@cache
def example(name: str) -> Dataset:
    table = read_table((ASSETS / "data" / f"{name}.csv").read_bytes(), EXAMPLES[name])
    return arrange.arranged(table, arrange.guess(table)).dataset


def example_name(data: Dataset) -> str | None:
    return next(
        (name for name, title in EXAMPLES.items() if title == data.name and example(name) == data), None
    )
