"""Timing, and results as Markdown tables."""

import statistics
import time


def seconds(work, repeats=3):
    """The median time of work(0), work(1), …, so that each call can take a new seed."""
    times = []
    for i in range(repeats):
        start = time.perf_counter()
        work(i)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def ms(duration):
    return f"{1e3 * duration:,.0f} ms" if duration >= 0.01 else f"{1e3 * duration:.1f} ms"


def times(ratio):
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×" if ratio >= 1 else f"{ratio:.2f}×"


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
