"""The `minnorm` command."""

import argparse
import os
import sys
from pathlib import Path

from minnorm_core import InputError

lazy from .hosting.server import serve_forever
lazy from .paper import write


def main() -> None:
    parser = argparse.ArgumentParser(prog="minnorm", description="Double descent, live.")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser(
        "serve", help="serve the dashboard", epilog="Other settings are MINNORM_* environment variables."
    )
    serve.add_argument(
        "--port", type=int, default=os.environ.get("PORT") or 5006, help="default: $PORT, or 5006"
    )
    serve.add_argument("--address", default="127.0.0.1", help="default: this machine only")
    figure = commands.add_parser("figure", help="write a figure of the paper")
    figure.add_argument("number", type=int, choices=(1, 2))
    figure.add_argument(
        "-o", "--output", type=Path, help="a .pdf, .png, .svg or .csv file; default: figureN.pdf"
    )
    figure.add_argument("--draws", type=int, default=100, help="default: 100")
    figure.add_argument("--seed", type=int, default=9, help="of the first draw; default: 9")
    options = parser.parse_args()
    try:
        if options.command == "serve":
            serve_forever(options.address, options.port)
        else:
            write(
                options.number,
                options.output or Path(f"figure{options.number}.pdf"),
                options.draws,
                options.seed,
            )
    except (InputError, OSError) as error:
        sys.exit(f"minnorm: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
