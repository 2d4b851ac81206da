import hashlib
from typing import Any

from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from annotations.locks import lock_name
from annotations.projects import account_id, adopt_ownerless_projects
from pipeline.errors import InputError
from weldweb.accounts.models import User

MAX_WRONG_PASSWORDS = 10
LOCK_SECONDS = 300


class TooManyAttemptsError(Exception):
    pass


def first_account_token() -> str | None:
    """The secret in the link that the server prints. It works only while there is no account."""
    if User.objects.exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_account(token: str, username: str, password: str) -> User:
    lock_name("accounts")
    expected = first_account_token()
    if expected is None:
        raise InputError("The first account exists already. Sign in instead.")
    if not constant_time_compare(token, expected):
        raise InputError("This link is not valid. Use the one that the server printed.")
    user = create_user(username, password, is_admin=True)
    adopt_ownerless_projects(user.pk)
    return user


def user_named(username: str) -> User | None:
    return User.objects.filter(pk=account_id(username) or 0).first()


def create_user(username: str, password: str, is_admin: bool = False) -> User:
    user = User(username=username, is_superuser=is_admin)
    _set_password(user, password)
    with transaction.atomic():
        lock_name("accounts")
        if account_id(username):
            raise InputError(f"There is already an account called {username!r}.")
        user.save()
    return user


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.set_password(password)


@transaction.atomic
def update_user(user: User, **changes: Any) -> None:
    lock_name("accounts")
    user.refresh_from_db()
    if "password" in changes:
        _set_password(user, changes["password"])
    was_admin = user.is_superuser
    user.is_active = changes.get("is_active", user.is_active)
    user.is_superuser = changes.get("is_admin", user.is_superuser)
    user.save()
    if was_admin and not User.objects.filter(is_superuser=True, is_active=True).exists():
        raise InputError("There must be at least one active administrator.")


def check_credentials(username: str, password: str) -> User:
    failures_key = "failures:" + hashlib.sha256(username.casefold().encode()).hexdigest()
    if cache.get(failures_key, 0) >= MAX_WRONG_PASSWORDS:
        raise TooManyAttemptsError
    namesake = user_named(username)
    user = authenticate(username=namesake.username if namesake else username, password=password)
    if user is None:
        cache.set(failures_key, cache.get(failures_key, 0) + 1, LOCK_SECONDS)
        raise InputError("The user name or password is wrong.")
    cache.delete(failures_key)
    return user
