"""`minnorm publish` and `minnorm animate`."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tqdm import tqdm

from minnorm_core import InputError
from minnorm_core.studies import Workers

from ..compute.plans import Series
from ..session import links, saved
from ..session.setup import Setup
from ..session.state import State
from ..studies.opening import follow_link
from . import animation, site
from .page import Publication, megabytes


def publish(source: str, path: Path, options: Mapping[str, str]) -> None:
    _check(path, ".html", ".htm")
    _write({path: Publication.of(_setup(source), options)})


def publish_lessons(source: str, folder: Path, options: Mapping[str, str]) -> None:
    if any(options.values()):
        raise InputError("Lessons set their own values, so they cannot be published with others.")
    pages = site.pages(_setup(source))
    folder.mkdir(parents=True, exist_ok=True)
    _write({folder / name: page for name, page in pages.items()})
    (folder / site.INDEX).write_bytes(site.index())


def animate(source: str, path: Path) -> None:
    _check(path, ".gif")
    plan = animation.plan(_setup(source))
    with Workers(niceness=0) as workers:
        _run(plan, path, workers)


def _setup(source: str) -> Setup:
    """From a saved experiment, a link, or a link's query. Nothing in it may be ignored."""
    if source.lower().endswith(".json"):
        setup, problems = saved.load(Path(source).read_bytes())
    else:
        parts = urlsplit(source if "?" in source else f"?{source}")
        given = dict(parse_qsl(parts.fragment or parts.query, keep_blank_values=True))
        if unknown := given.keys() - links.NAMES:
            raise InputError(f"There is no setting “{min(unknown)}”. Write settings as in n=23&p=11.")
        problems = links.restore(given).problems
        state = State()
        follow_link(state, given, {})
        setup = state.setup
    if links.NO_TABLE in problems:
        raise InputError("A link cannot carry an uploaded table. Save the experiment, and give its file.")
    if problems:
        raise InputError(problems[0])
    return setup


def _check(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The file's name must end in {suffixes[0]}, and “{path.name}” does not.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}”.")


def _write(pages: Mapping[Path, Publication]) -> None:
    plans = {path: page.plan() for path, page in pages.items()}
    print(
        f"This will take about {megabytes(sum(page.expected_bytes for page in pages.values()))}.",
        file=sys.stderr,
    )
    with Workers(niceness=0) as workers:
        for path, plan in plans.items():
            _run(plan, path, workers)


def _run(plan: Series, path: Path, workers: Executor) -> None:
    def each(function: Callable[..., Any], calls: Sequence[Any]) -> Iterable[Any]:
        done = workers.map(function, calls) if len(calls) > 1 else map(function, calls)
        return tqdm(done, total=len(calls), desc=path.name, unit="part", leave=False)

    print(f"Wrote {path}, {megabytes(path.write_bytes(plan.result(each)))}.")
