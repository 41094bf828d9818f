"""Where the time of one curve goes, by sampling native stacks with py-spy."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from threadpoolctl import threadpool_limits

from .curves import CURVES, SEED, curve
from .report import row, seconds, table

PLACES = {"BLAS and LAPACK": r"openblas|_flapack|_fblas", "FFT": r"fft.*\.so", "NumPy's loops": r"\.so"}


def run():
    table("Share of the time", "One curve", *PLACES, "Python")
    for name in CURVES:
        with tempfile.NamedTemporaryFile("r") as stacks:
            spy = [
                Path(sys.executable).with_name("py-spy"),
                "record",
                "--native",
                "--format",
                "raw",
                "-o",
                stacks.name,
            ]
            subprocess.run([*spy, "--", sys.executable, "-m", __name__, name], capture_output=True)
            counts = Counter()
            for stack, _, count in (line.rpartition(" ") for line in stacks if "error_curve" in line):
                native = re.split(r"\.py:\d+\)", stack)[-1]
                counts[next((p for p, mark in PLACES.items() if re.search(mark, native)), "Python")] += int(
                    count
                )
        row(name, *(f"{counts[place] / counts.total():.0%}" for place in (*PLACES, "Python")))


if __name__ == "__main__":
    threadpool_limits(1)
    experiment, p_max = CURVES[sys.argv[1]]
    seconds(lambda i: curve(experiment.problem, p_max, SEED + i), 20_000 // experiment.n)
