"""The import layers of docs/architecture.md, and what the app assumes about Panel and Bokeh."""

import ast
import inspect
import re
from importlib.util import resolve_name
from pathlib import Path

import bokeh
import panel.io.document
import pytest
from panel.custom import JSComponent

ROOT = Path(__file__).parents[1]
OUTSIDE = {"panel", "bokeh", "holoviews", "param", "tornado", "matplotlib", "pandas", "minnorm_app"}


def layers(package):
    """Each module's row in the package's table."""
    section = (ROOT / "docs/architecture.md").read_text().split(f"## `{package}`")[1].split("\n## ")[0]
    rows = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return {name: i for i, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("package", ["minnorm_core", "app"])
def test_imports_point_upward(package):
    rank = layers(package)
    for path in set((ROOT / package).rglob("*.py")) - {ROOT / package / "__init__.py"}:
        own = path.relative_to(ROOT / package).parts[0].removesuffix(".py")
        for top, *rest in imports(path):
            assert top != package or rest[0] == own or rank[rest[0]] < rank[own], (path.name, rest[0])
            assert top not in (OUTSIDE if package == "minnorm_core" else {"minnorm_app"}), path.name


def test_the_private_attributes_that_the_components_use_still_exist():
    assert list(inspect.signature(JSComponent._send_msg).parameters) == ["self", "data"]
    assert hasattr(JSComponent, "_bundle_path")
    assert "'gc.collect'" in inspect.getsource(panel.io.document)
    script = (Path(bokeh.__file__).parent / "server/static/js/bokeh.js").read_text()
    assert "_get_css_value(name)" in script and "_update(css)" in script
