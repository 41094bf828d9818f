"""An upload, read in a worker. Only the file is kept, since its cells take many times its size."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from minnorm_core import InputError

from ..hosting.config import CONFIG, MEGABYTE
from .arrange import Arranged, Plan, arranged, guess
from .cells import Table, check_size, read_table

DECIMALS = {"": "Tell from the file", ".": "Point: 1.5", ",": "Comma: 1,5"}
DATE_ORDERS = {"": "Tell from the file", "day": "Day first", "month": "Month first"}
MAX_BYTES = int(CONFIG.max_upload_mb * MEGABYTE)


class Choice(NamedTuple):
    """One change that the user makes to a plan."""

    field: str
    place: str
    value: str


@dataclass(frozen=True, eq=False)
class Reading:
    """A plan that fails keeps its columns, so that the user can choose again."""

    name: str
    headers: list[str]
    rows: int
    plan: Plan
    result: Arranged | None
    failure: str = ""


def read(content: bytes, name: str, size: int, choices: tuple[Choice, ...]) -> Reading:
    check_size(size)
    table = read_table(content, name)
    plan = guess(table)
    for choice in choices:
        plan = _revised(table, plan, choice)
    try:
        return Reading(name, table.headers, len(table.lines), plan, arranged(table, plan))
    except InputError as error:
        return Reading(name, table.headers, len(table.lines), plan, None, str(error))


def _revised(table: Table, plan: Plan, choice: Choice) -> Plan:
    field, place, value = choice
    columns = range(len(table.headers))
    match field:
        case "shape":
            return replace(guess(table, value), decimal=plan.decimal)
        case "position":
            positions = (columns[int(value)] if i == int(place) else j for i, j in enumerate(plan.positions))
            return replace(plan, positions=tuple(positions))
        case "value":
            return replace(plan, value=columns[int(value)])
        case "period":
            return replace(plan, period=abs(float(value or 0)))
        case "decimal" if value in DECIMALS:
            return replace(plan, decimal=value)
        case "date_order" if value in DATE_ORDERS:
            return replace(plan, date_order=value)
    return plan
