"""`minnorm serve`: the dashboard at /app, with defaults that suit a class."""

import logging
import os
import signal
import sys
from pathlib import Path

import panel.io.server  # noqa: F401  puts Panel's page and files into Bokeh's routes
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from panel.io.application import build_single_handler_application
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop, PeriodicCallback
from tornado.netutil import bind_sockets
from tornado.process import fork_processes, task_id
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
    if CONFIG.workers > 1:
        _become_a_worker(address, port)
    application = BokehTornado(
        {"/app": build_single_handler_application(str(Path(__file__).parent))},
        prefix=prefix,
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
    # With a socket for each worker, the system shares visitors out evenly.
    http, sockets = HTTPServer(application), bind_sockets(port, address, reuse_port=CONFIG.workers > 1)
    http.add_sockets(sockets)
    server = BaseServer(IOLoop.current(), application, http)
    server.start()
    name = "localhost" if address in ("127.0.0.1", "0.0.0.0") else address
    if not task_id():  # one worker speaks for all
        print(f"minnorm is at http://{name}:{sockets[0].getsockname()[1]}{prefix}/app", flush=True)
    server.run_until_shutdown()


def _become_a_worker(address: str, port: int) -> None:
    """Returns in each worker. The first process only waits, and the workers end with it."""
    for socket in bind_sockets(port, address):  # refuses a port that is taken
        socket.close()
    first = os.getpid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    fork_processes(CONFIG.workers)
    PeriodicCallback(lambda: None if os.getppid() == first else IOLoop.current().stop(), 500).start()
