"""From a file or pasted text to a Dataset: cells, then numbers and dates, then points."""

from .cells import Table, read_table

__all__ = ["Table", "read_table"]
