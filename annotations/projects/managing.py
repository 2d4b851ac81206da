"""Projects and their members."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import F, OuterRef, QuerySet
from django.utils import timezone

from annotations.models import Film, Membership, Project, Role
from annotations.projects.classes import add_default_classes
from annotations.review.readings import blind_films
from annotations.storage.counting import count_of, sum_of
from annotations.storage.transaction_locks import lock_name, lock_project
from pipeline.errors import InputError
from pipeline.text import fold, is_one_line

MAX_NAME_LENGTH = 100


def projects_of(user_id: int) -> QuerySet[Project]:
    """With the user's role and the counts of what they may see in them."""
    films = Film.objects.filter(project=OuterRef("pk"), binned_at=None)
    unseen = films.filter(pk__in=blind_films(user_id))
    return (
        Project.objects.filter(memberships__user=user_id)
        .annotate(
            role=F("memberships__role"),
            film_count=count_of(films),
            read_count=count_of(films.filter(is_read=True)),
            label_count=sum_of(films, "label_count") - sum_of(unseen, "label_count"),
        )
        .prefetch_related("classes")
        .order_by("name", "pk")
    )


def _called(name: str, projects: QuerySet[Project]) -> list[Project]:
    # In Python, because SQLite knows the letter case of ASCII alone.
    wanted = fold(name.strip())
    return [project for project in projects.order_by("pk") if fold(project.name) == wanted]


def _checked_name(name: str, user_id: int | None, renaming: int | None = None) -> str:
    """It must differ from those of the projects that the user can see. A command sees all."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or not is_one_line(name):
        raise InputError(f"A project's name has 1 to {MAX_NAME_LENGTH} characters, on one line.")
    lock_name("projects")
    seen = Project.objects.filter(memberships__user=user_id) if user_id else Project.objects.all()
    if namesakes := _called(name, seen.exclude(pk=renaming or 0)):
        place = " in the bin" if namesakes[0].binned_at else ""
        raise InputError(f"There is already a project called {name!r}{place}.")
    return name


def find_project(name: str) -> Project | None:
    """For commands. Where projects share a name, `NAME#ID` picks one."""
    projects = Project.objects.all()
    plain, _, id = name.rpartition("#")
    found = _called(name, projects) or [p for p in _called(plain, projects) if str(p.pk) == id]
    in_use = [project for project in found if not project.binned_at]
    if found and not in_use:
        raise InputError(f"The project {name!r} is in the bin. Restore it first.")
    if len(in_use) > 1:
        choices = " or ".join(map(_told_apart, in_use))
        raise InputError(f"{len(in_use)} projects are called {name!r}. Write {choices}.")
    return in_use[0] if in_use else None


def _told_apart(project: Project) -> str:
    owners = project.memberships.filter(role=Role.OWNER).values_list("user__username", flat=True)
    return f"'{project.name}#{project.pk}' (owned by {', '.join(owners) or 'nobody'})"


def project_named(name: str) -> Project:
    project = find_project(name)
    if project is None:
        raise InputError(f"There is no project called {name!r}.")
    return project


@transaction.atomic
def find_or_create_project(name: str) -> tuple[Project, bool]:
    """And whether it is new. Of two commands that ask at once, the second finds the first's."""
    lock_name("projects")
    project = find_project(name)
    return project or create_project(name), project is None


@transaction.atomic
def create_project(
    name: str, owner_id: int | None = None, *, description: str = "", simulated: bool = False
) -> Project:
    """With no owner, as from a command, the administrators own it."""
    project = Project.objects.create(
        name=_checked_name(name, owner_id), description=description, simulated=simulated
    )
    add_default_classes(project)
    admins = get_user_model().objects.filter(is_superuser=True, is_active=True)
    for user_id in [owner_id] if owner_id else admins.values_list("pk", flat=True):
        Membership.objects.create(project=project, user_id=user_id, role=Role.OWNER)
    return project


@transaction.atomic
def update_project(project: Project, *, user_id: int | None = None, **changes: Any) -> None:
    if changes.get("name", project.name) != project.name:
        changes["name"] = _checked_name(changes["name"], user_id, renaming=project.pk)
    Project.objects.filter(pk=project.pk).update(**changes)
    project.refresh_from_db()


def set_project_binned(project: Project, binned: bool) -> None:
    project.binned_at = timezone.now() if binned else None
    project.save(update_fields=["binned_at"])


def adopt_ownerless_projects(user_id: int) -> None:
    lock_name("projects")
    for project in Project.objects.filter(memberships=None):
        Membership.objects.create(project=project, user_id=user_id, role=Role.OWNER)


def owned_alone(user_id: int) -> QuerySet[Project]:
    """The projects that nobody can manage without this account, in the bin too."""
    owners = Membership.objects.filter(role=Role.OWNER)
    others = owners.filter(user__is_active=True).exclude(user=user_id)
    own = Project.objects.filter(pk__in=owners.filter(user=user_id).values("project"))
    return own.exclude(pk__in=others.values("project"))


def account_id(username: str) -> int | None:
    """In any letter case, on any database. An exact match goes first."""
    ids = dict(get_user_model().objects.values_list("username", "pk"))
    wanted = fold(username)
    return ids.get(username) or next((ids[name] for name in ids if fold(name) == wanted), None)


def add_member(project: Project, username: str, role: Role) -> Membership:
    user = get_user_model().objects.filter(pk=account_id(username) or 0, is_active=True).first()
    if user is None:
        raise InputError(f"There is no account called {username!r}. An administrator can add it.")
    membership, created = Membership.objects.get_or_create(
        project=project, user=user, defaults={"role": role}
    )
    if not created:
        raise InputError(f"{username} is already a member.")
    return membership


@transaction.atomic
def set_role(membership: Membership, role: Role | None) -> None:
    """None removes the member."""
    lock_project(membership.project)
    if not Membership.objects.filter(pk=membership.pk).exists():
        raise InputError("This member has just been removed.")
    others = membership.project.memberships.exclude(pk=membership.pk)
    if role != Role.OWNER and not others.filter(role=Role.OWNER, user__is_active=True).exists():
        raise InputError("A project needs an owner. Make someone else an owner first.")
    if role in (None, Role.VIEWER):
        membership.project.films.filter(assignee=membership.user).update(assignee=None)
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save(update_fields=["role"])
