"""The drawer in which a table is uploaded, pasted or picked, and its columns chosen."""

import base64
from collections.abc import Callable
from dataclasses import replace
from html import escape

from minnorm_core import InputError
from minnorm_core.tables.dataset import MAX_HELD_OUT

from ..components import Message
from ..config import CONFIG
from ..examples import EXAMPLES, example
from ..jobs import HEAVY, Latest
from ..markup import button, file_button, menu
from ..tables import Table, read_table
from ..tables.arrange import SHAPES, Arranged, Plan, arranged, guess
from ..tables.cells import check_size
from .page import Page

DECIMALS = {"": "Tell from the file", ".": "Point: 1.5", ",": "Comma: 1,5"}
ORDERS = {"": "Tell from the file", "day": "Day first", "month": "Month first"}
Outcome = tuple[Table, Plan, Arranged | str]


class DataDrawer:
    title = "Your data"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._state, self._changed = page.state, changed
        self._outcome: Outcome | None = None
        self._message = ""
        self._jobs = Latest(self._got, self._failed, shared=False)

    def html(self) -> str:
        limit, data = int(CONFIG.max_upload_mb * 2**20), self._state.experiment.data
        examples = "".join(
            button(title, f"example {name}", bool(data and data.name == title))
            for name, title in EXAMPLES.items()
        )
        return (
            "<p>One row per sample: its position, then its value. CSV, TSV or xlsx, up to"
            f" {CONFIG.max_upload_mb:g} MB "
            "and 100,000 rows. Only you see it.</p>"
            f'<p class="buttons">{file_button("Upload a table", "table", ".csv,.tsv,.txt,.xlsx", limit)}'
            f"{button('Back to the target function', 'clear') * bool(data)}</p>"
            f'<textarea data-action="table" data-limit="{limit}" rows="2" aria-label="Paste a table" '
            'placeholder="Or paste cells here, then press Tab"></textarea>'
            f'<p role="status" class="warning">{escape(self._message)}</p><div>{self._details()}</div>'
            f'<h3>Examples</h3><p class="buttons">{examples}</p>'
        )

    def received(self, message: Message) -> None:
        action, _, name = message["action"].partition(" ")
        if action == "table":
            self._message = "Reading…"
            self._jobs.request(HEAVY, _read, message["value"], str(message["name"]), message["size"])
        elif action in ("clear", "example"):
            self._outcome, self._message = None, ""
            self._state.change(data=example(name) if name else None)
        elif self._outcome:
            table, plan, _ = self._outcome
            self._jobs.request(HEAVY, _arrange, table, _revised(table, plan, action, name, message["value"]))
        self._changed(True)

    def _got(self, outcome: Outcome) -> None:
        self._outcome, result = outcome, outcome[2]
        self._message = result if isinstance(result, str) else ""
        if isinstance(result, Arranged):
            self._state.change(data=result.dataset)
        self._changed(True)

    def _failed(self, message: str) -> None:
        self._message = message
        self._changed(True)

    def _details(self) -> str:
        if not self._outcome:
            return ""
        table, plan, result = self._outcome
        columns, shape = dict(enumerate(table.headers)), SHAPES[plan.shape]
        fields = [menu("Positions", "shape", {key: each.label for key, each in SHAPES.items()}, plan.shape)]
        fields += [
            menu(role, f"position {i}", columns, plan.positions[i]) for i, role in enumerate(shape.roles)
        ]
        fields += [
            menu("Value", "value", columns, plan.value),
            menu("Decimal mark", "decimal", DECIMALS, plan.decimal),
        ]
        if plan.shape == "periodic":
            fields.append(
                '<label>Period<input data-action="period" type="number" min="0" step="any" placeholder="Span'
                f' of x plus one step" value="{plan.period or ""}"></label>'
            )
        if plan.shape == "year":
            fields.append(menu("Date order", "date_order", ORDERS, plan.date_order))
        preview = self._preview(table, plan, result) if isinstance(result, Arranged) else ""
        return f'<h3>{escape(table.name)}</h3><div class="fields">{"".join(fields)}</div><div>{preview}</div>'

    def _preview(self, table: Table, plan: Plan, result: Arranged) -> str:
        names = [table.headers[j] for j in (*plan.positions, plan.value)]
        names[0] += " (day of the year)" * (plan.shape == "year")
        head = "".join(f"<th>{escape(name)}</th>" for name in names)
        body = "".join(
            "<tr>" + "".join(f"<td>{value:.8g}</td>" for value in row) + "</tr>" for row in result.preview
        )
        used = len(result.dataset.y)
        train = min(self._state.experiment.n, used - 1)
        skipped = "".join(
            f"<li>{len(lines):,} left out: {escape(reason)} (line"
            f" {', '.join(map(str, lines[:3]))}{', …' * (len(lines) > 3)}).</li>"
            for reason, lines in result.skipped.items()
        )
        return (
            f"<table><tr>{head}</tr>{body}</table><p>{used:,} of {len(table.lines):,} rows used. The seed"
            f" draws {train} to train on, and {min(used - train, MAX_HELD_OUT):,} others give the"
            f" error.</p><ul>{skipped}</ul>"
        )


def _read(encoded: str, name: str, size: int) -> Outcome:
    check_size(size)
    table = read_table(base64.b64decode(encoded), name)
    return _arrange(table, guess(table))


def _arrange(table: Table, plan: Plan) -> Outcome:
    """A plan that fails keeps its table, so that the user can choose again."""
    try:
        return table, plan, arranged(table, plan)
    except InputError as error:
        return table, plan, str(error)


def _revised(table: Table, plan: Plan, action: str, name: str, value: str) -> Plan:
    columns = range(len(table.headers))
    match action:
        case "shape":
            return replace(guess(table, value), decimal=plan.decimal)
        case "position":
            return replace(
                plan,
                positions=tuple(
                    columns[int(value)] if i == int(name) else j for i, j in enumerate(plan.positions)
                ),
            )
        case "value":
            return replace(plan, value=columns[int(value)])
        case "period":
            return replace(plan, period=abs(float(value or 0)))
        case "decimal" if value in DECIMALS:
            return replace(plan, decimal=value)
        case "date_order" if value in ORDERS:
            return replace(plan, date_order=value)
    return plan
