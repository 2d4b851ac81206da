import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from weldweb.accounts.models import ApiToken, User

LAST_USE_PRECISION = timedelta(minutes=1)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, name: str) -> tuple[ApiToken, str]:
    """The token and its secret, which is not stored."""
    secret = f"ww_{secrets.token_urlsafe(32)}"
    return user.tokens.create(name=name, secret_sha256=_hashed(secret)), secret


def token_with(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.filter(secret_sha256=_hashed(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
