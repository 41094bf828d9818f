"""How other devices reach this server."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from minnorm_core import InputError

from .config import CONFIG
from .origins import public_names

EVERY_ADDRESS = "0.0.0.0", "::"
THIS_MACHINE = "localhost", "127.0.0.1", "::1"
VIRTUAL = "docker", "br-", "veth", "virbr", "vEthernet", "vmnet", "utun", "tun", "wg"


def own_addresses() -> list[str]:
    """Those of real networks come before those of containers and tunnels."""
    states = psutil.net_if_stats()
    return [
        each.address
        for name, interface in sorted(
            psutil.net_if_addrs().items(), key=lambda item: item[0].startswith(VIRTUAL)
        )
        if name in states and states[name].isup
        for each in interface
        if each.family == socket.AF_INET and not ip_address(each.address).is_loopback
    ]


def for_others(page: str) -> str:
    """The address of a page as a phone must type it, or InputError that says how to get one."""
    parts = urlsplit(page)
    if parts.hostname not in THIS_MACHINE:
        return page
    listening = _listening_on(parts.port)
    if listening and listening.isdisjoint(EVERY_ADDRESS):
        raise InputError(
            "Only this computer can reach the server. For phones to join, stop it and run"
            " “minnorm serve --address 0.0.0.0”. The class will still be there."
        )
    is_direct = listening and CONFIG.own_addresses == "reachable"
    if not (names := [*public_names(), *(own_addresses() if is_direct else [])]):
        raise InputError(
            "Phones cannot open “localhost”. Open this page by your computer's address on the network, and"
            " start the class there."
        )
    return parts._replace(netloc=f"{names[0]}:{parts.port}" if parts.port else names[0]).geturl()


def _listening_on(port: int | None) -> set[str]:
    """With several workers, it may be their parent that listens."""
    process = psutil.Process()
    found = set()
    for each in filter(None, (process, process.parent())):
        try:
            sockets = each.net_connections("tcp")
        except psutil.AccessDenied:  # a parent that is not ours
            continue
        found |= {own.laddr.ip for own in sockets if own.status == "LISTEN" and own.laddr.port == port}
    return found
