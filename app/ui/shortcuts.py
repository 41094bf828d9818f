"""Every private name of Panel that the app uses. Those of BokehJS are in static/shortcuts.js.

docs/performance.md has what each gains, and tests/app/test_shortcuts.py fails if one changes.
"""

from typing import Any

from bokeh.document import Document
from panel.custom import JSComponent


class Component(JSComponent):
    def _server_change(self, doc: Document, ref: str, subpath: Any, attr: str, old: Any, new: Any) -> None:
        """Panel would wait 20 ms for more changes, and a slider paces its own."""
        if attr == "value":  # the browser may set nothing else
            self.param.update(value=new)
