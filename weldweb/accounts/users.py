from typing import Any

from django.contrib.auth import SESSION_KEY, authenticate
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from annotations.projects.managing import account_id, adopt_ownerless_projects
from annotations.storage.transaction_locks import lock_name
from pipeline.errors import InputError
from weldweb.accounts import throttle
from weldweb.accounts.models import User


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


def change_own_password(user: User, password: str) -> None:
    """Every session of the account ends with its old password."""
    _set_password(user, password)
    user.save(update_fields=["password"])


@transaction.atomic
def update_user(user: User, **changes: Any) -> None:
    """A reset password or a closed account shuts out whoever had got in, by any means."""
    lock_name("accounts")
    user.refresh_from_db()
    if "password" in changes:
        _set_password(user, changes["password"])
        throttle.forgive(user.username)
    was_admin = user.is_superuser
    user.is_active = changes.get("is_active", user.is_active)
    user.is_superuser = changes.get("is_admin", user.is_superuser)
    user.save()
    if was_admin and not User.objects.filter(is_superuser=True, is_active=True).exists():
        raise InputError("There must be at least one active administrator.")
    if "password" in changes or not user.is_active:
        user.tokens.all().delete()
        _end_sessions(user)


def _end_sessions(user: User) -> None:
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def check_credentials(username: str, password: str, source: str) -> User | None:
    throttle.count_attempt(username, source)
    if user := authenticate(username=username, password=password):
        throttle.forgive(username, source)
        SessionStore.clear_expired()
    return user
