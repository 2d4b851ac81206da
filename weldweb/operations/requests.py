"""Logs each request at DEBUG, and slow ones as warnings."""

import logging
import time

from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

from weldweb.pages import View

SLOW_SECONDS = 5

logger = logging.getLogger("weldweb.requests")


def log_requests(view: View) -> View:
    def timed(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = view(request)
        seconds = time.monotonic() - started
        logger.log(
            logging.WARNING if seconds > SLOW_SECONDS else logging.DEBUG,
            "%s %s answered %s in %.0f ms",
            *(request.method, escape_uri_path(request.path), response.status_code, seconds * 1000),
        )
        return response

    return timed
