"""Installed outside the checkout, the package serves everything."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from minnorm_core import Experiment

from ..browser.driver import ROOT, Server
from ..browser.expected import shows
from ..marks import thorough


def call(*command):
    subprocess.run(command, check=True, capture_output=True)


def wheel(source):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", source / "dist", source)
    (built,) = (source / "dist").glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(built).namelist() if ".dist-info" not in name}
    assert tops == {"minnorm_app", "minnorm_core"}
    return built


def git_url(source):
    git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, thorough(git_url)])
def test_it_serves_lessons_and_examples(visit, tmp_path, package):
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "tests")
    )
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    call(
        sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-deps", package(source)
    )
    shutil.rmtree(source)
    # The dependencies are borrowed. A folder named in a .pth file does not bring its editable installs.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output(
        [venv / "bin/python", "-c", "import minnorm_app as a; print(a)"], cwd=tmp_path
    )
    assert bytes(venv) in where
    with Server.minnorm(venv / "bin/minnorm", cwd=tmp_path) as installed:
        page = visit("lesson=peak", url=installed.url)
        page.sees("Through every sample")
        page.click("Leave the lesson")
        shows(page, Experiment(p=15, noise=0.01))
        page.click("Your data")
        page.click("Earth's magnetic field, 2025")
        page.sees("and the table")
        page.close()
