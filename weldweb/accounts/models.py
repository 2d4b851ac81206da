from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An administrator (`is_superuser`) manages accounts, but sees only their own projects."""

    class Meta:
        ordering = ["username"]

    @property
    def is_admin(self) -> bool:
        return self.is_superuser


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    secret_sha256 = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]


class PasswordAttempt(models.Model):
    """One that was wrong, or is being checked. It is kept for a few minutes."""

    name_key = models.CharField(max_length=64)
    source = models.CharField(max_length=50)
    at = models.DateTimeField()
