"""`make bench`, or `make bench ONLY="curves browser"`. Each ratio compares two timings of one run."""

import sys

from threadpoolctl import threadpool_limits

from . import (
    browser,
    classes,
    command,
    curves,
    hogs,
    library,
    limit,
    load,
    network,
    regression,
    shares,
    shortcuts,
    views,
)

SECTIONS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        curves,
        limit,
        library,
        views,
        regression,
        command,
        browser,
        network,
        load,
        classes,
        hogs,
        shortcuts,
        shares,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(SECTIONS)}.")
    threadpool_limits(1)
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name].run()
