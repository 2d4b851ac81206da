"""The addresses at which people reach the server: WELDWEB_URL, and the computer's own."""

import os
import re
import socket
from typing import NamedTuple

import psutil

from pipeline.errors import InputError

ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?")
USUAL_PORTS = {"http": "80", "https": "443"}
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
# Django's own bar for a key.
LEAST_KEY_LENGTH = 50
LEAST_KEY_VARIETY = 5


class Address(NamedTuple):
    origin: str
    """As browsers write it."""
    host: str

    @property
    def is_https(self) -> bool:
        return self.origin.startswith("https:")


def public_address() -> Address | None:
    written = os.environ.get("WELDWEB_URL", "").strip().lower()
    if not written:
        return None
    if not (match := ORIGIN.fullmatch(written)):
        raise InputError("WELDWEB_URL must be like https://welds.example.com, with no path.")
    scheme, host, port = match.groups()
    ending = "" if port in (None, USUAL_PORTS[scheme]) else f":{port}"
    return Address(f"{scheme}://{host}{ending}", host)


def own_hosts(listening_on: str) -> list[str]:
    """This computer's names and addresses, as a Host header gives them.

    Answering to any name would let a web page reach the server through a name of its own.
    """
    name = socket.gethostname()
    hosts = {listening_on, name, f"{name.partition('.')[0]}.local", name.partition(".")[0]}
    hosts.add(socket.getfqdn())
    for addresses in psutil.net_if_addrs().values():
        hosts |= {a.address for a in addresses if a.family in (socket.AF_INET, socket.AF_INET6)}
    # An IPv6 address may end in %INTERFACE. To Django, * would mean any name.
    return [in_url(host.partition("%")[0]) for host in sorted(hosts - {"", "*"})]


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def check_secret_key(key: str) -> None:
    if len(key) < LEAST_KEY_LENGTH or len(set(key)) < LEAST_KEY_VARIETY:
        raise InputError(
            f"WELDWEB_SECRET_KEY needs at least {LEAST_KEY_LENGTH} random characters. "
            "Make one with `openssl rand -hex 32`."
        )
