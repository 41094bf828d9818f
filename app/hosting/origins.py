"""Which addresses a page may open its live connection from."""

import argparse
import re
from urllib.parse import urlsplit

from bokeh.server.util import check_allowlist
from bokeh.settings import settings

from minnorm_core import InputError

from .config import CONFIG


def public_names() -> list[str]:
    given = CONFIG.host.replace(",", " ").split()
    names = [urlsplit(name if "//" in name else f"//{name}").hostname or "" for name in given]
    if any("*" in name or not name for name in names):
        raise InputError(f"The setting MINNORM_HOST must list host names, not {CONFIG.host!r}.")
    return names


def allow() -> None:
    """This machine and the public names, on any port, since a container's port is often remapped.

    Bokeh's setting replaces the option of `panel serve`, so what that names is carried over.
    """
    options = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    options.add_argument("--allow-websocket-origin", action="append", default=[])
    given = [*settings.allowed_ws_origin(), *options.parse_known_args()[0].allow_websocket_origin]
    settings.allowed_ws_origin = ["localhost", "127.0.0.1", *public_names(), *given]


def admits(host: str) -> bool:
    """Tornado lets in any page whose origin is its Host header, even a stranger's name for this machine.

    An address in digits cannot be such a name.
    """
    return bool(re.fullmatch(r"[\d.]+|\[[\da-f:]+\]", host)) or check_allowlist(
        host, [name.partition(":")[0] for name in settings.allowed_ws_origin()]
    )
