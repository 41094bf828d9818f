"""The dashboard in a real Jupyter notebook."""

import os
import sys
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from minnorm_core import Experiment

from .driver import Page, Server, free_port
from .expected import shows


def test_the_controls_work_in_a_cell(browser, tmp_path):
    cell = nbformat.v4.new_code_cell("import minnorm_app; minnorm_app.notebook(n=20)")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "a.ipynb")
    port, programs = free_port(), Path(sys.executable).parent
    command = [
        programs / "jupyter-notebook",
        "--allow-root",
        "--no-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
    ]
    env = {"JUPYTER_TOKEN": "test", "HOME": str(tmp_path), "PATH": f"{programs}:{os.environ['PATH']}"}
    with Server(command, port, "/notebooks/a.ipynb?token=test", env=env, cwd=tmp_path) as jupyter:
        page = Page(browser, jupyter.url)
        # Before the kernel has a name, running a cell asks which one to use.
        expect(page.tab.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        page.tab.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.tab.locator(".cm-content").first.press("Control+Enter")
        expect(page.slider("Samples n")).to_be_visible(timeout=90_000)
        page.type("Parameters p", 9)
        page.slider("Sampling seed").press("ArrowRight")
        shows(page, Experiment(n=20, p=9, seed=10))
        page.click("Near-optimal")
        page.sees("Three errors")
        page.close()
