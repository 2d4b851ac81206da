import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotations.models import Invitation, Membership, Project, Role
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError

VALID_FOR = timedelta(days=7)


def open_invitations() -> QuerySet[Invitation]:
    """An invitation ends with its author's ownership, so a former owner can't return by one."""
    owners = Membership.objects.filter(
        project=OuterRef("project"), user=OuterRef("author"), role=Role.OWNER, user__is_active=True
    )
    return Invitation.objects.filter(
        Exists(owners), expires_at__gt=timezone.now(), project__binned_at=None
    )


def invite(project: Project, role: Role, author_id: int) -> tuple[Invitation, str]:
    """The invitation and its secret, which is not stored."""
    secret = secrets.token_urlsafe(24)
    invitation = project.invitations.create(
        role=role,
        author_id=author_id,
        secret_sha256=hashlib.sha256(secret.encode()).hexdigest(),
        expires_at=timezone.now() + VALID_FOR,
    )
    return invitation, secret


def invitation_with(secret: str) -> Invitation:
    digest = hashlib.sha256(secret.encode()).hexdigest()
    invitation = open_invitations().filter(secret_sha256=digest).first()
    if invitation is None:
        raise InputError("This invitation has been used or has expired. Ask for a new one.")
    return invitation


@transaction.atomic
def accept(invitation: Invitation, user_id: int) -> bool:
    """False for a member, who leaves the link unused for the person it was meant for."""
    lock_project(invitation.project)
    if invitation.project.memberships.filter(user=user_id).exists():
        return False
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise InputError("This invitation has just been used.")
    invitation.project.memberships.create(user_id=user_id, role=invitation.role)
    return True
