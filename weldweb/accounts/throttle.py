"""Limits the guessing of passwords, in a way that a guesser can't turn against the account."""

import ipaddress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotations.storage.transaction_locks import lock_name
from pipeline.text import fold
from weldweb.accounts.models import PasswordAttempt

WINDOW = timedelta(minutes=5)
MAX_FOR_NAME_FROM_SOURCE = 10
MAX_FOR_NAME = 50
MAX_FROM_SOURCE = 100

KNOWN = "known"
"""The source of someone who has shown the password before. Strangers can't use up its share."""


class TooManyAttemptsError(Exception):
    def __init__(self, wait: timedelta) -> None:
        self.wait = wait


def source_of(address: str) -> str:
    """One computer can take any address in its IPv6 network."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address[:50]
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _key(username: str) -> str:
    # People sometimes type their password as the name.
    return salted_hmac("password attempt", fold(username), algorithm="sha256").hexdigest()


@transaction.atomic
def count_attempt(username: str, source: str) -> None:
    """Call it before the password is checked, so that attempts made at once all count."""
    lock_name("password attempts")
    now, attempts = timezone.now(), PasswordAttempt.objects.order_by("-at")
    attempts.filter(at__lte=now - WINDOW).delete()
    for_name = attempts.filter(name_key=_key(username))
    limits = [(for_name.filter(source=source), MAX_FOR_NAME_FROM_SOURCE)]
    if source != KNOWN:
        limits += [(for_name, MAX_FOR_NAME), (attempts.filter(source=source), MAX_FROM_SOURCE)]
    if blocking := [each.at for rows, limit in limits for each in rows[limit - 1 : limit]]:
        raise TooManyAttemptsError(max(blocking) + WINDOW - now)
    attempts.create(name_key=_key(username), source=source, at=now)


def forgive(username: str, source: str | None = None) -> None:
    attempts = PasswordAttempt.objects.filter(name_key=_key(username))
    (attempts if source is None else attempts.filter(source=source)).delete()
