"""Serves the front end, whose own router tells its pages apart."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)

View = Callable[[HttpRequest], HttpResponse]


@require_safe
@never_cache
def front_end(request: HttpRequest) -> HttpResponse:
    index = settings.FRONTEND_DIR / "index.html"
    if not index.exists():
        message = "The front end is not built. Run `make frontend` and start the server again."
        return HttpResponse(message, status=503, content_type="text/plain")
    return HttpResponse(index.read_bytes())


def content_security_policy(view: View) -> View:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return add_policy
