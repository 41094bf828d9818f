"""What each private name and each component of our own gains: the app against a copy without it."""

import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..browser.driver import ROOT, Server, chromium
from .browser import TURNS, visit
from .report import ms, row, table

COMPONENTS = "ui/components.py"
WITHOUT = {  # a file, and a line to add to it
    "`_server_change`": ("ui/shortcuts.py", "del Component._server_change"),
    "Our slider": (COMPONENTS, "from .stock_parts import Slider"),
    "Our markup": (COMPONENTS, "from .stock_parts import Html"),
    "Plots in the browser only": (COMPONENTS, "from .stock_parts import Plots"),
}


def copy_of_app(folder, name="main.py", line=""):
    for part in ("app", "assets"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(Path(__file__).with_name("stock_parts.py"), folder / "app/ui")
    with (folder / "app" / name).open("a", encoding="utf-8") as file:
        file.write(f"\n{line}\n")
    return Server.panel(folder / "app")


def run():
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        copies = (copy_of_app(root / str(i), *change) for i, change in enumerate([(), *WITHOUT.values()]))
        servers = [stack.enter_context(each) for each in copies]
        browser = stack.enter_context(chromium())
        visits = [[visit(browser, server, turn) for server in servers] for turn in range(TURNS)]
    whole, *others = np.median(visits[1:], axis=0)
    table(
        "Shortcuts",
        "Without",
        "Move p",
        "Move p with no sweep",
        "New seed",
        "First plot",
        "Server CPU for a visitor",
    )
    row("Nothing", *map(ms, whole))
    for name, found in zip(WITHOUT, others, strict=True):
        row(name, *(f"{ratio - 1:+.0%}" for ratio in found / whole))
