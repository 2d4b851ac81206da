"""Every error is `{"detail": sentence}`. Invalid input also has `fields`."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotations.labels.history import StaleViewError
from annotations.labels.merging import LabelClashError
from pipeline.errors import InputError
from pipeline.text import storable
from weldweb.faults import Fault, fault_behind

VERSION_FIELDS = ("number", "is_read", "boxes", "created_at")
NOT_FOUND = "It does not exist, or it belongs to a project that you are not a member of."

logger = logging.getLogger(__name__)


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, LabelClashError):
        current = {name: getattr(error.current, name) for name in VERSION_FIELDS}
        clash = {"detail": str(error), "current": current, "clashing_ids": error.box_ids}
        return Response(clash, status=409)
    if isinstance(error, StaleViewError):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=400)
    if fault := fault_behind(error):
        logger.warning("%s (%r)", fault.value, error)
        return Response({"detail": fault.value}, status=507 if fault == Fault.DISK_FULL else 503)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is too large."}, status=413)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, status=400)
    if isinstance(error, ValidationError):
        fields: dict[str, list[str]] = {}
        for name, message in _messages(error.detail, ""):
            # Both can quote the request.
            fields.setdefault(storable(name), []).append(storable(message))
        name, (message, *_) = next(iter(fields.items()))
        detail = f"{name.replace('_', ' ').capitalize()}: {message}" if name else message
        return Response({"detail": detail, "fields": fields}, status=400)
    return exception_handler(error, context)


def _messages(detail: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield name, detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_named = key != "non_field_errors" and not (
            isinstance(detail, list) and isinstance(inner, str)
        )
        yield from _messages(inner, f"{name}.{key}".lstrip(".") if is_named else name)


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    detail = "The request was refused. Is this server's name in WELDWEB_ALLOWED_HOSTS?"
    return JsonResponse({"detail": detail}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"detail": "There is no such address. /api/docs lists them."}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    detail = "Something went wrong on the server. Its log has the details."
    return JsonResponse({"detail": detail}, status=500)
