"""The `minnorm` command."""

import argparse
import os
import sys
from pathlib import Path

from minnorm_core import InputError

from .publish import VARIABLE
lazy from .hosting.server import serve_forever
lazy from .paper import write
lazy from .publish.command import animate, publish, publish_lessons

SOURCE = 'a link, its settings such as "n=23&p=11", or a saved experiment; default: the first page'


def main() -> None:
    options = _parser().parse_args()
    try:
        _run(options)
    except (InputError, OSError) as error:
        sys.exit(f"minnorm: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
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
    page = commands.add_parser("publish", help="write a page that needs no server", allow_abbrev=False)
    page.add_argument("source", nargs="?", default="", help=SOURCE)
    page.add_argument("-o", "--output", type=Path, help="default: page.html, or the folder lessons")
    page.add_argument("--lessons", action="store_true", help="write all lessons, with an index")
    for name in VARIABLE:
        page.add_argument(f"--{name}", default="", metavar="A,B", help=f"more values of {name}, for a menu")
    gif = commands.add_parser("animate", help="write the sweep over p, or over training time, as a GIF")
    gif.add_argument("source", nargs="?", default="", help=SOURCE)
    gif.add_argument("-o", "--output", type=Path, default=Path("sweep.gif"), help="default: sweep.gif")
    return parser


def _run(options: argparse.Namespace) -> None:
    match options.command:
        case "serve":
            serve_forever(options.address, options.port)
        case "figure":
            path = options.output or Path(f"figure{options.number}.pdf")
            write(options.number, path, options.draws, options.seed)
        case "animate":
            animate(options.source, options.output)
        case "publish":
            values = {name: getattr(options, name) for name in VARIABLE}
            if options.lessons:
                publish_lessons(options.source, options.output or Path("lessons"), values)
            else:
                publish(options.source, options.output or Path("page.html"), values)
