"""Panel's own widgets and panes, dressed as our components, so that each can take one's place."""

import json
import uuid
from pathlib import Path
from typing import ClassVar

import panel as pn
import param
from bokeh.core.serialization import Deserializer

STYLES = [(Path(__file__).parents[1] / "static" / name).read_text() for name in ("text.css", "figure.css")]


class Deaf:
    def listen(self, handler):
        """Only moves of a slider are timed, and those are not messages."""


class Html(Deaf, pn.pane.HTML):
    html = param.String()
    stylesheets = param.List(STYLES[:1])
    _rename: ClassVar = {**pn.pane.HTML._rename, "html": None}

    @param.depends("html", watch=True, on_init=True)
    def _show(self):
        self.object = self.html


class Slider(Deaf, pn.widgets.FloatSlider):
    spec = param.Dict()
    heard = param.Integer()
    end = param.Number(2000)
    _rename: ClassVar = {**pn.widgets.FloatSlider._rename, "spec": None, "heard": None}


class Plots(Deaf, pn.Column):
    """The same plots as models on the server, with their data sources updated in place."""

    html = param.String()
    area = param.String()
    busy = param.Boolean()
    templates = param.Parameter()
    base = param.Parameter()
    patch = param.Parameter()
    _rename: ClassVar = {
        **pn.Column._rename,
        **dict.fromkeys(["html", "area", "busy", "templates", "base", "patch"]),
    }

    def __init__(self, **params):
        self._heading = pn.pane.HTML(height=60, stylesheets=STYLES)
        self._built = None
        super().__init__(self._heading, **params)

    def _build(self):
        self._built = self.templates
        texts = (text.replace('"id": "', f'"id": "{uuid.uuid4()}') for text in self.templates["plots"])
        self._plots = [Deserializer().deserialize(json.loads(text)) for text in texts]
        self._shown = {}
        self[1:] = [pn.Row(*map(pn.pane.Bokeh, self._plots), height=250, sizing_mode="stretch_width")]

    @param.depends("html", "patch", watch=True)
    def _fill(self):
        self._heading.object = self.html
        if not self.templates:
            return
        if self.templates is not self._built:
            self._build()
        base, patch = _columns(self.base), _columns(self.patch)
        for i, renderer in enumerate(each for plot in self._plots for each in plot.renderers):
            data = base[i] | patch.get(i, {})
            contents = [bytes(values) if name != "text" else values for name, values in data.items()]
            if self._shown.get(i) != contents:
                self._shown[i] = contents
                renderer.data_source.data = data
        for plot, chart in zip(self._plots, json.loads(self.patch["about"])["charts"], strict=True):
            for drawn, axis in zip((plot.x_range, plot.y_range), chart["axes"], strict=False):
                drawn.start, drawn.end = axis["limits"]


def _columns(packed):
    return {
        i: {name: packed["numbers"][start : start + size] for name, (start, size) in places.items()}
        | ({"text": text} if text else {})
        for i, places, text, _ in json.loads(packed["index"])
    }
