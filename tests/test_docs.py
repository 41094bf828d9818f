"""Every Python example in the docs runs, and every link in them leads somewhere."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from minnorm_app.hosting.config import Config
from minnorm_app.session import lessons

import minnorm_core as mn

from . import reference_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_say(page, tmp_path):
    source = "\n".join(blocks(page, "python"))
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    (tmp_path / "page.py").write_text(source)
    printed = subprocess.check_output([sys.executable, "page.py"], cwd=tmp_path, text=True, timeout=200)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", source)


def test_the_reference_is_current_and_its_examples_run():
    assert reference_page.PAGE.read_text() == reference_page.page(), "Run `make reference`."
    source = "\n".join(blocks(reference_page.PAGE, "pycon"))
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(source, {"mn": mn, "np": np}, "", "", 0)
    )
    assert results.attempted > 10 and not results.failed


def test_links():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_sample_lesson_is_valid():
    (source,) = blocks(ROOT / "docs/teaching.md", "markdown")
    assert lessons.parse(source, "sample.md").steps[0].answer


def test_every_setting_is_documented():
    named = set(re.findall(r"^\| `MINNORM_(\w+)`", (ROOT / "docs/hosting.md").read_text(), re.M))
    assert named == {name.upper() for name in Config.kinds()}
