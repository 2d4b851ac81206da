"""Requests to one server. The token goes nowhere else, and into no message."""

import itertools
import re
import time
from collections.abc import Iterator
from typing import Any

import httpx

from weldweb import __version__
from weldweb.client.errors import (
    ApiError,
    ConflictError,
    NotFoundError,
    UnreachableError,
    WeldwebError,
)

Json = dict[str, Any]

ADDRESS = r"(?i)https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/api)?/?"
PAGE_SIZE = 500
# Taking a snapshot of a large project can keep the server silent for minutes.
TIMEOUT = httpx.Timeout(600, connect=10)
AWAY_STATUSES = (502, 503, 504)
ERRORS = {404: NotFoundError, 409: ConflictError}


class Connection:
    def __init__(self, url: str, token: str, *, quiet: bool) -> None:
        # Neither is quoted, as one may have been given in place of the other.
        if not re.fullmatch(ADDRESS, url):
            raise WeldwebError(
                "Give the server's address like http://127.0.0.1:8000, or set WELDWEB_URL."
            )
        if not re.fullmatch(r"[!-~]+", token):
            raise WeldwebError("Give an API token from your account page, or set WELDWEB_TOKEN.")
        self.url = url.rstrip("/").removesuffix("/api")
        self.quiet = quiet
        self.retry_seconds = 0.0
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {token}", "User-Agent": f"weldweb/{__version__}"},
            timeout=TIMEOUT,
            follow_redirects=False,
        )

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, params=_given(query))

    def get_all(self, path: str, **query: Any) -> list[Json]:
        """Every page of a list. A row that slid onto the next page meanwhile comes once."""
        rows: dict[int, Json] = {}
        for number in itertools.count(1):
            page = self.get(path, page=number, page_size=PAGE_SIZE, **query)
            rows |= {row["id"]: row for row in page["results"]}
            if not page["next"]:
                break
        return list(rows.values())

    def call(self, method: str, path: str, **options: Any) -> Any:
        """Gives the answer's JSON, or its bytes if it is a file, or None if it is empty."""
        response = self._send(method, path, **options)
        if response.is_redirect:
            raise UnreachableError(
                f"{self.url} redirects to {response.headers.get('Location')}, and the token is "
                "not sent after it. If that is your server, connect to it there."
            )
        is_json = response.headers.get("Content-Type", "").startswith("application/json")
        is_file = "Content-Disposition" in response.headers
        body: Any = response.content or None
        if body and is_json and not is_file:
            body = response.json()
        if response.is_success:
            return body
        status, known = response.status_code, body if isinstance(body, dict) else {}
        sentence = known.get("detail") or f"{self.url} answered {status} {response.reason_phrase}."
        raise ERRORS.get(status, ApiError)(sentence, status, known)

    def _send(
        self,
        method: str,
        path: str,
        *,
        repeatable: bool = False,
        retry: bool = True,
        **options: Any,
    ) -> httpx.Response:
        """A request that may have arrived is sent again only if doing it twice does no harm."""
        repeatable = repeatable or method == "GET"
        tries = _tries(self.retry_seconds if retry else 0)
        while True:
            is_last = next(tries)
            try:
                response = self._http.request(method, f"{self.url}/api/{path}", **options)
                if is_last or not repeatable or response.status_code not in AWAY_STATUSES:
                    return response
            except httpx.TransportError as error:
                is_unsent = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                is_harmless = repeatable or is_unsent
                if is_last or not is_harmless:
                    doubt = "" if is_harmless else " It may have done what was asked all the same."
                    cause = str(error).rstrip(".")
                    raise UnreachableError(f"{self.url} did not answer: {cause}.{doubt}") from None


def _tries(seconds: float) -> Iterator[bool]:
    """Pauses between tries, and says if each is the last. The time runs from the first failure."""
    yield seconds <= 0
    deadline, pause = time.monotonic() + seconds, 0.1
    while True:
        time.sleep(pause)
        yield time.monotonic() >= deadline
        pause = min(2 * pause, 5)


def _given(options: Json) -> Json:
    return {name: value for name, value in options.items() if value is not None}
