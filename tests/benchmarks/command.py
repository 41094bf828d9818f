"""Imports, start-up and `minnorm figure`, each in a new process."""

import subprocess
import sys
import tempfile
from urllib.request import urlopen

from ..browser.driver import MINNORM, Server
from .browser import baseline_server
from .report import ms, row, seconds, table, times


def duration(*command, repeats=3):
    return seconds(lambda _: subprocess.run(command, check=True, capture_output=True), repeats)


def first_page(make_server):
    def start():
        server = make_server().__enter__()
        servers.append(server)
        urlopen(server.url).read()

    servers, found = [], []
    for _ in range(3):
        found.append(seconds(lambda _: start(), 1))
        servers.pop().__exit__()
    return sorted(found)[1]


def run():
    table("Commands", "Work", "minnorm", "Baseline", "Ratio")
    pairs = {
        "`import minnorm_core`; baseline `scipy.interpolate`": [
            duration(sys.executable, "-c", f"import {name}") for name in ("minnorm_core", "scipy.interpolate")
        ],
        "From start to the first page": [
            first_page(Server.minnorm),
            first_page(baseline_server),
        ],
    }
    for name, (own, baseline) in pairs.items():
        row(name, ms(own), ms(baseline), times(baseline / own))
    with tempfile.TemporaryDirectory() as folder:
        for arguments in ("1 --draws 2", "1", "1 --draws 1000", "2"):
            took = duration(MINNORM, "figure", *arguments.split(), "-o", f"{folder}/figure.pdf", repeats=1)
            row(f"`minnorm figure {arguments}`", ms(took), "", "")
