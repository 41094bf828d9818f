"""`minnorm serve`: the dashboard at /app, with defaults that suit a class."""

import logging
import os
import signal
import sys
from pathlib import Path

from panel.io.application import build_single_handler_application
from panel.io.server import Server
from tornado.ioloop import PeriodicCallback
from tornado.web import RequestHandler

from .config import CONFIG
from .origins import public_names


class _ToApp(RequestHandler):
    def get(self) -> None:
        # Relative, so that it is right behind any proxy.
        folder = "" if self.request.path.endswith("/") else self.request.path.rpartition("/")[2] + "/"
        self.redirect(f"{folder}app" + (f"?{self.request.query}" if self.request.query else ""))


class _Health(RequestHandler):
    def get(self) -> None:
        self.write("ok")


def serve_forever(address: str, port: int) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    prefix = f"/{CONFIG.prefix.strip('/')}".rstrip("/")
    public_names()  # a faulty setting stops the server here, with its message
    first = os.getpid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # with several workers, this process only waits
    server = Server(
        {"/app": build_single_handler_application(str(Path(__file__).parent))},
        address=address,
        port=port,
        prefix=prefix,
        num_procs=CONFIG.workers,
        use_index=False,
        redirect_root=False,
        extra_patterns=[(r"/?", _ToApp), (r"/health", _Health)],
        # The session token travels in a header, which a university's cookies would overfill.
        include_cookies=[],
        include_headers=[],
        session_token_expiration=3600,
        unused_session_lifetime_milliseconds=20_000,
        check_unused_sessions_milliseconds=5_000,
        keep_alive_milliseconds=25_000,
    )
    if os.getpid() != first:
        PeriodicCallback(lambda: None if os.getppid() == first else server.io_loop.stop(), 500).start()
    server.start()
    name = "localhost" if address in ("127.0.0.1", "0.0.0.0") else address
    print(f"minnorm is at http://{name}:{server.port}{prefix}/app", flush=True)
    server.run_until_shutdown()
