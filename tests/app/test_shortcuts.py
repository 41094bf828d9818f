"""The private names of Panel and Bokeh that the app uses. Each test fails if its library changes."""

import inspect
import re
from pathlib import Path

import bokeh
from minnorm_app.figures.patches import Patches
from minnorm_app.session.setup import Setup
from panel.custom import JSComponent

import minnorm_core as mn
from minnorm_core.drawing.theme import Look

from .drawn import main_figures

APP = Path(__file__).parents[2] / "app"
BOKEH_JS = (Path(bokeh.__file__).parent / "server/static/js/bokeh.js").read_text()


def test_panel_still_has_what_we_override():
    parameters = list(inspect.signature(JSComponent._server_change).parameters)
    assert parameters == ["self", "doc", "ref", "subpath", "attr", "old", "new"]
    assert JSComponent._debounce > 0


def test_bokehjs_still_has_what_we_use():
    script = (APP / "static/shortcuts.js").read_text()
    modules = re.findall(r'Bokeh.require\("([^"]+)"\)', script)
    assert len(modules) > 4 and all(f"/* {module}.js */" in BOKEH_JS for module in modules)
    assert "this.events_el =" in BOKEH_JS


def test_no_other_file_touches_a_private_name():
    """`_esm`, `_stylesheets` and `_send_msg` are how Panel documents a component."""
    others = r"(?<!self)\._(?!_|replace)[a-z]|Bokeh\.require|def _(server|param|comm)_"
    files = [path for suffix in ("py", "js") for path in APP.rglob(f"*.{suffix}")]
    assert {path.name for path in files if re.search(others, path.read_text())} == {
        "shortcuts.py",
        "shortcuts.js",
    }


def test_a_shared_template_holds_nothing_of_the_table_that_it_was_made_from():
    table = mn.Dataset(mn.Interval(), [-1, 0, 1], [123456.5, 2, 3], "secret", ("secret x", "secret y"))
    figure = main_figures(Setup().changed(data=table))[1]
    for template in Patches().changes(figure, Look(dark=True, large=True), "")["templates"]["plots"]:
        assert not re.search("secret|ndarray|12345", template)
