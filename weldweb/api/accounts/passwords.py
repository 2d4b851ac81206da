"""Checking the password in a request."""

import math
from datetime import timedelta

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.response import Response

from pipeline.errors import InputError
from weldweb.accounts import throttle, users
from weldweb.accounts.models import User
from weldweb.api.auditing import actor_of
from weldweb.audit.models import Topic
from weldweb.audit.subjects import name_of

KNOWN_FOR = timedelta(days=365)


def _cookie_of(user: User) -> tuple[str, str]:
    """It opens nothing, and a new password voids it."""
    proof = salted_hmac("known browser", user.password, algorithm="sha256")
    return f"known{user.pk}", proof.hexdigest()


def remember_browser(response: Response, user: User) -> None:
    response.set_cookie(
        *_cookie_of(user),
        max_age=KNOWN_FOR,
        path="/api/session",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def _is_known(request: Request, user: User) -> bool:
    name, proof = _cookie_of(user)
    return request.user == user or constant_time_compare(request.COOKIES.get(name, ""), proof)


def checked_user(request: Request, username: str, password: str) -> User:
    actor, named = actor_of(request), users.user_named(username)
    is_known = named and _is_known(request, named)
    source = throttle.KNOWN if is_known else throttle.source_of(actor.address)
    try:
        user = users.check_credentials(named.username if named else username, password, source)
    except throttle.TooManyAttemptsError as error:
        seconds = math.ceil(error.wait.total_seconds())
        refusal = Throttled(detail=f"Too many wrong passwords. Wait {math.ceil(seconds / 60)} min.")
        refusal.wait = seconds  # type: ignore[attr-defined]
        raise refusal from None
    if user is None:
        # Not the name that was typed, which may be a password.
        subject = name_of(named) if named else "an unknown account"
        actor.record(Topic.SIGN_INS, "Failed a password check", subject)
        raise InputError("The user name or password is wrong.")
    return user
