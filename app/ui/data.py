"""The drawer in which a table is uploaded, pasted or picked, and its columns chosen."""

from collections.abc import Callable
from typing import NamedTuple

from minnorm_core import Dataset, InputError
from minnorm_core.tables.dataset import MAX_HELD_OUT, MAX_ROWS

from ..compute.calls import Call
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..hosting.config import CONFIG
from ..markup import Markup, button, file_button, html, menu
from ..session.examples import EXAMPLES, example
from ..session.transfers import read_upload
from ..tables.arrange import SHAPES, Arranged
from ..tables.upload import DATE_ORDERS, DECIMALS, MAX_BYTES, Choice, Reading
from .components import Message
from .page import Page

MAX_CHOICES = 200
LINES_NAMED = 3


class Upload(NamedTuple):
    packed: str
    name: str
    size: int
    choices: tuple[Choice, ...] = ()


class DataDrawer:
    title = "Your data"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._page = page
        self._state = page.state
        self._changed = changed
        self._upload: Upload | None = None
        self._reading: Reading | None = None
        self._beside: Dataset | None = None  # the page's table while this upload is the matter in hand
        self._message = ""
        self._reader = Stream(page.visitor, self._got)

    def html(self) -> Markup:
        data = self._state.experiment.data
        is_current = data == self._beside
        examples = [
            button(title, f"example {name}", pressed=bool(data and data.name == title))
            for name, title in EXAMPLES.items()
        ]
        upload = file_button("Upload a table", "table", ".csv,.tsv,.txt,.xlsx", MAX_BYTES)
        return html(
            t"<p>One row per sample: its position, then its value. CSV, TSV or xlsx, up to"
            t" {CONFIG.max_upload_mb:g} MB and {MAX_ROWS:,} rows. Only you see it.</p>"
            t'<p class="buttons">{upload}{data and button("Back to the target function", "clear")}</p>'
            t'<textarea data-action="table" data-limit="{MAX_BYTES}" rows="2" aria-label="Paste a table"'
            t' placeholder="Or paste cells here, then press Tab"></textarea>'
            t'<p role="status" class="warning">{is_current and self._message}</p>'
            t"<div>{is_current and self._reading and self._details(self._reading)}</div>"
            t'<h3>Examples</h3><p class="buttons">{examples}</p>'
        )

    def received(self, message: Message) -> None:
        self._reader.cancel()  # whatever is being read is older than this
        match message.action:
            case "table":
                self._reading = None
                self._read(Upload(message.files[0], message.value, int(message.numbers[0])))
            case "clear" | "example":
                self._upload = self._reading = None
                self._message = ""
                self._page.hold("upload", 0)
                self._state.change(data=example(message.name) if message.name in EXAMPLES else None)
            case _ if self._upload:
                choices = *self._upload.choices, Choice(message.action, message.name, message.value)
                self._read(self._upload._replace(choices=choices[-MAX_CHOICES:]))
        self._changed(True)

    def _read(self, upload: Upload) -> None:
        self._beside = self._state.experiment.data
        try:
            self._page.hold("upload", len(upload.packed))
        except InputError as error:
            self._message = str(error)
            return
        self._upload = upload
        self._message = "Reading…"
        self._reader.request(Together((Call(read_upload, upload, shared=False),)))

    def _got(self, plan: Plan, status: Status) -> None:
        if status.share < 1 or self._state.experiment.data != self._beside:
            return
        self._reading = reading = status.result and status.result[0]
        self._message = status.failure or reading.failure
        if reading and reading.result:
            with self._state.refusing():
                self._page.hold_tables(self._state.setup.changed(data=reading.result.dataset))
                self._state.change(data=reading.result.dataset)
            self._beside = self._state.experiment.data
        self._changed(True)

    def _details(self, reading: Reading) -> Markup:
        plan = reading.plan
        columns = dict(enumerate(reading.headers))
        roles = enumerate(SHAPES[plan.shape].roles)
        fields = [
            menu("Positions", "shape", {key: each.label for key, each in SHAPES.items()}, plan.shape),
            *(menu(role, f"position {i}", columns, plan.positions[i]) for i, role in roles),
            menu("Value", "value", columns, plan.value),
            menu("Decimal mark", "decimal", DECIMALS, plan.decimal),
        ]
        if plan.shape == "periodic":
            fields.append(
                html(
                    t'<label>Period<input data-action="period" type="number" min="0" step="any"'
                    t' placeholder="Span of x plus one step" value="{plan.period or ""}"></label>'
                )
            )
        if plan.shape == "year":
            fields.append(menu("Date order", "date_order", DATE_ORDERS, plan.date_order))
        preview = reading.result and self._preview(reading, reading.result)
        return html(t'<h3>{reading.name}</h3><div class="fields">{fields}</div><div>{preview}</div>')

    def _preview(self, reading: Reading, result: Arranged) -> Markup:
        plan = reading.plan
        names = [reading.headers[j] for j in (*plan.positions, plan.value)]
        if plan.shape == "year":
            names[0] += " (day of the year)"
        head = [t"<th>{name}</th>" for name in names]
        body = [t"<tr>{[t'<td>{value:.8g}</td>' for value in row]}</tr>" for row in result.preview]
        used = len(result.dataset.y)
        trained = min(self._state.experiment.n, used - 1)
        skipped = [
            t"<li>{len(lines):,} left out: {reason} (line {_first(lines)}).</li>"
            for reason, lines in result.skipped.items()
        ]
        return html(
            t"<table><tr>{head}</tr>{body}</table><p>{used:,} of {reading.rows:,} rows used. The seed draws"
            t" {trained} to train on, and {min(used - trained, MAX_HELD_OUT):,} others give the error.</p>"
            t"<ul>{skipped}</ul>"
        )


def _first(lines: list[int]) -> str:
    named = ", ".join(map(str, lines[:LINES_NAMED]))
    return f"{named}, …" if len(lines) > LINES_NAMED else named
