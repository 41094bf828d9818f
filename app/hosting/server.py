"""`minnorm serve`: Panel's server, with the dashboard at /app and defaults that suit a class."""

import logging

from panel.io.application import build_single_handler_application
from panel.io.server import Server
from tornado.process import task_id
from tornado.web import RequestHandler

from .addresses import EVERY_ADDRESS, own_addresses
from .config import APP, CONFIG
from .origins import public_names


class _ToApp(RequestHandler):
    def get(self) -> None:
        # Relative, so that it is right behind any proxy.
        folder = "" if self.request.path.endswith("/") else self.request.path.rpartition("/")[2] + "/"
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect(f"{folder}app{query}")


class _Health(RequestHandler):
    def get(self) -> None:
        self.write("ok")


def serve_forever(address: str, port: int) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    prefix = f"/{CONFIG.prefix.strip('/')}".rstrip("/")
    names = host_names(address)  # a faulty setting stops the server here, with its message
    server = Server(
        {"/app": build_single_handler_application(str(APP))},
        address=address,
        port=port,
        prefix=prefix,
        num_procs=CONFIG.workers,
        websocket_nodelay=True,
        websocket_compression_level=1,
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
    server.start()
    if not task_id():  # one worker speaks for all
        for name in names:
            print(f"minnorm is at http://{name}:{server.port}{prefix}/app", flush=True)
    server.run_until_shutdown()


def host_names(address: str) -> list[str]:
    """How a browser reaches a server that listens on this address."""
    public = public_names()
    if address == "127.0.0.1":
        return ["localhost"]
    if address not in EVERY_ADDRESS:
        return [f"[{address}]" if ":" in address else address]
    return ["localhost", *public, *own_addresses()]
