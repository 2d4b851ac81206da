"""WELDWEB_URL, the address at which people reach the server."""

import os
import re
from typing import NamedTuple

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


def check_secret_key(key: str) -> None:
    if len(key) < LEAST_KEY_LENGTH or len(set(key)) < LEAST_KEY_VARIETY:
        raise InputError(
            f"WELDWEB_SECRET_KEY needs at least {LEAST_KEY_LENGTH} random characters. "
            "Make one with `openssl rand -hex 32`."
        )
