"""The drawer in which a table is uploaded, pasted or picked, its columns chosen, and its fit taken away."""

from collections.abc import Callable
from dataclasses import replace

from minnorm_core import Dataset, InputError
from minnorm_core.drawing.text import counted, p_text
from minnorm_core.support.settings import Number
from minnorm_core.tables.columns import POSITIONS
from minnorm_core.tables.dataset import MAX_HELD_OUT
from minnorm_core.tables.frames import Region
from minnorm_core.tables.rows import MAX_ROWS
from minnorm_core.tables.values import Spelling

from ..compute import uploads
from ..compute.calls import Call
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..compute.uploads import Found, Reading, Upload
from ..figures import predictions
from ..hosting.config import CONFIG
from ..markup import Markup, button, file_button, html, menu
from ..session.examples import EXAMPLES, example
from ..session.transfers import MAX_UPLOAD
from .components import Message
from .page import Page

LINES_NAMED = 3
FILES = ".csv,.tsv,.txt,.dat,.xlsx"
PREDICTIONS = "minnorm-predictions.csv"
KINDS = {
    "interval": "On an interval",
    "periodic": "With a period",
    "year": "Dates over a year",
    "plane": "Two coordinates",
    "globe": "Latitude, longitude",
    "box": "Several columns",
}
ROLES = {"year": ("Date",), "plane": ("Across", "Up"), "globe": ("Latitude", "Longitude")}
DECIMALS = {"": "Tell from the file", ".": "Point: 1.5", ",": "Comma: 1,5"}
DATE_ORDERS = {"": "Tell from the file", "day": "Day first", "month": "Month first"}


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
        upload = file_button("Upload a table", "table", FILES, MAX_UPLOAD)
        return html(
            t"<p>One row per sample: its position, then its value. CSV, TSV or xlsx, up to"
            t" {CONFIG.max_upload_mb:g} MB and {MAX_ROWS:,} rows. Only you see it.</p>"
            t'<p class="buttons">{upload}{data and button("Back to the target function", "clear")}</p>'
            t"{_paste_box('table', 'Paste a table', 'cells')}"
            t'<p role="status" class="warning">{is_current and self._message}</p>'
            t"<div>{is_current and self._details()}</div><div>{data and self._predictions(data)}</div>"
            t'<h3>Examples</h3><p class="buttons">{examples}</p>'
        )

    def received(self, message: Message) -> None:
        experiment = self._state.experiment
        match message.action:
            case "grid" if experiment.data:
                self._page.download(PREDICTIONS, predictions.on_a_grid, experiment)
            case "positions" if experiment.data:
                spelling = self._upload.spelling if self._upload else Spelling()
                given = message.files[0], message.numbers[0], spelling
                self._page.download(PREDICTIONS, predictions.at_positions, experiment, *given)
            case "table":
                self._reading = None
                self._read(Upload(message.files[0], message.value, int(message.numbers[0])))
            case "clear" | "example":
                self._reader.cancel()
                self._upload = self._reading = None
                self._message = ""
                self._page.hold("upload", 0)
                self._state.replace_table(example(message.name) if message.name in EXAMPLES else None)
            case _ if self._upload and self._reading:
                self._read(_revised(self._upload, self._reading, message))
        self._changed(True)

    def _read(self, upload: Upload) -> None:
        self._reader.cancel()  # whatever is being read is older than this
        self._beside = self._state.experiment.data
        try:
            self._page.hold("upload", len(upload.packed))
        except InputError as error:
            self._message = str(error)
            return
        self._upload = upload
        self._message = "Reading and tuning…"
        given = upload, self._state.experiment, self._state.display.fixed
        self._reader.request(Together((Call(uploads.read, given, shared=False),)))

    def _got(self, plan: Plan, status: Status) -> None:
        if status.share < 1 or self._state.experiment.data != self._beside:
            return
        if status.result:
            (self._reading,) = status.result
        elif self._reading and self._upload:  # another sheet can still be chosen
            self._reading = Reading(self._reading.sheets, self._upload.sheet or "")
        self._message = status.failure or status.result[0].failure
        if self._reading and (found := self._reading.found):
            with self._state.refusing():
                self._page.hold_tables(self._state.setup.changed(data=found.dataset))
                self._state.upload(**found.changes)
            self._beside = self._state.experiment.data
        self._changed(True)

    def _details(self) -> Markup:
        if not (self._upload and self._reading):
            return Markup()
        fields = _fields(self._upload, self._reading)
        preview = self._reading.found and _preview(self._reading.found)
        return html(
            t'<h3>{self._upload.name[:80]}</h3><div class="fields">{fields}</div><div>{preview}</div>'
        )

    def _predictions(self, data: Dataset) -> Markup:
        experiment = self._state.experiment
        trained = min(experiment.n, len(data.y) - 1)
        held_out = counted(min(len(data.y) - trained, MAX_HELD_OUT), "other")
        return html(
            t"<h3>Predictions</h3><p>From the fit on the page, with p = {p_text(experiment.p)}. The seed"
            t" draws"
            t" {trained} rows to train on, and {held_out} for the test error. Raise n to use more.</p>"
            t'<p class="buttons">{button("On a grid", "grid")}'
            t"{file_button('At positions in a file', 'positions', FILES, MAX_UPLOAD)}</p>"
            t"{_paste_box('positions', 'Paste positions', 'positions')}"
        )


def _revised(upload: Upload, reading: Reading, message: Message) -> Upload:
    value = message.value or None
    settled = replace(upload, kind=reading.kind, x=reading.x, y=reading.y or None)
    match message.action:
        case "sheet":
            return Upload(upload.packed, upload.name, upload.size, value)
        case "kind":
            keeps_columns = len(reading.x) == 1 == POSITIONS.get(message.value, 1) and message.value != "box"
            base = settled if keeps_columns else replace(upload, x=None, y=None)
            return replace(base, kind=value, period=None)
        case "position":
            x = dict(enumerate(reading.x)) | {int(message.name): message.value}
            return replace(settled, x=tuple(filter(None, x.values())))
        case "value":
            return replace(settled, y=value)
        case "period":
            period = Number(0, 1).parse(message.value)
            return replace(settled, period=period if isinstance(period, float | int) else None)
        case "decimal":
            return replace(upload, spelling=upload.spelling._replace(decimal=value))
        case "date_order":
            return replace(upload, spelling=upload.spelling._replace(date_order=value))
    return upload


def _fields(upload: Upload, reading: Reading) -> list[Markup]:
    sheets = {name: name for name in reading.sheets}
    fields = [menu("Sheet", "sheet", sheets, reading.sheet)] if len(sheets) > 1 else []
    if not reading.columns:
        return fields
    columns = {name: name for name in reading.columns}
    fields.append(menu("Positions", "kind", KINDS, reading.kind))
    count = POSITIONS.get(reading.kind)
    # Where any number of columns will do, one more can be added, and any but the first taken out.
    for place in range(count or len(reading.x) + 1):
        role = (
            ROLES[reading.kind][place]
            if reading.kind in ROLES
            else f"Position {place + 1}"
            if place
            else "Position"
        )
        options = columns if count or not place else {"": "None"} | columns
        fields.append(menu(role, f"position {place}", options, (*reading.x, "", "")[place]))
    fields.append(menu("Value", "value", columns if reading.y else {"": "Choose"} | columns, reading.y))
    if reading.kind == "periodic":
        period = upload.period or (reading.found and reading.found.preview.period)
        fields.append(
            html(
                t'<label>Period{reading.has_dates and " in days"}<input data-action="period"'
                t' type="number" min="0"'
                t' step="any" placeholder="The range plus one step" value="{period or ""}"></label>'
            )
        )
    fields.append(menu("Decimal mark", "decimal", DECIMALS, upload.spelling.decimal or ""))
    if reading.has_dates:
        fields.append(menu("Date order", "date_order", DATE_ORDERS, upload.spelling.date_order or ""))
    return fields


def _preview(found: Found) -> Markup:
    table = found.preview
    head = [
        t"<th>{name}{unit and t' <small>{unit}</small>'}</th>"
        for name, unit in zip(table.names, table.units, strict=True)
    ]
    rows = zip(predictions.position_texts(table.X), table.y, strict=True)
    body = [
        t"<tr>{[t'<td>{cell}</td>' for cell in position]}<td>{value:.12g}</td></tr>"
        for position, value in rows
    ]
    used = len(found.dataset.y)
    left_out = [
        t"<li>{len(lines):,} left out: {reason} (line {_first(lines)}).</li>"
        for reason, lines in table.left_out.items()
    ]
    region = (
        isinstance(found.dataset.frame, Region)
        and " They lie in one region, so they are fitted on a map of it."
    )
    return html(
        t'<div class="wide" tabindex="0"><table><tr>{head}</tr>{body}</table></div>'
        t"<p>{used:,} of {used + sum(map(len, table.left_out.values())):,} rows"
        t" used.{region}</p><ul>{left_out}</ul>"
    )


def _paste_box(action: str, label: str, what: str) -> Markup:
    return html(
        t'<textarea data-action="{action}" data-limit="{MAX_UPLOAD}" rows="1" aria-label="{label}"'
        t' placeholder="Or paste {what} here, then press Tab"></textarea>'
    )


def _first(lines: list[int]) -> str:
    named = ", ".join(map(str, lines[:LINES_NAMED]))
    return f"{named}, …" if len(lines) > LINES_NAMED else named
