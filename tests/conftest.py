import multiprocessing

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

import minnorm_core  # noqa: F401  loads the BLAS that is limited below

from .browser.driver import Page, Server, chromium

threadpool_limits(1)
multiprocessing.set_forkserver_preload(["minnorm_core"])  # or each worker takes a second to start
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server.panel("app", log=tmp_path_factory.mktemp("server") / "log") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    # Pages live for seconds, so animations and the optimising compilers would only take CPU.
    flags = "--force-prefers-reduced-motion", "--js-flags=--max-optimized-bytecode-size=0 --no-maglev"
    with chromium(*flags) as running:
        yield running


@pytest.fixture
def visit(server, browser):
    """Opens pages, and afterwards checks that nothing went wrong on either side."""
    pages, logged = [], len(server.output())

    def open_page(query="", url=None, **options):
        pages.append(Page(browser, f"{url or server.url}?{query}", **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
        assert page.problems == []
    assert "Traceback" not in server.output()[logged:]
