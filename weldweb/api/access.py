"""The one check of membership and role. Views reach it through `Endpoint.find` and its kin."""

from typing import Any, TypeVar, cast

from django.db.models import F, Model, QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied

from annotations.models import Comment, Project, Role
from weldweb.api.errors import NOT_FOUND
from weldweb.experiments.models import Evaluation, Run

Row = TypeVar("Row", bound=Model)

# For the models that have no foreign key called `project`.
PATHS_TO_PROJECT: dict[type[Model], str] = {
    Project: "",
    Comment: "film__project__",
    Run: "study__project__",
    Evaluation: "snapshot__project__",
}


def with_members(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Each row, once for each member of its project."""
    project = PATHS_TO_PROJECT.get(rows.model, "project__")
    joined = rows.order_by().annotate(
        member_id=F(f"{project}memberships__user"),
        member_role=F(f"{project}memberships__role"),
        project_binned_at=F(f"{project}binned_at"),
    )
    return cast(QuerySet[Row], joined)


def authorise(
    rows: QuerySet[Row], id: int, user_id: int, needed: Role, *, even_binned: bool = False
) -> tuple[Row, Role]:
    """One of the rows that `with_members` gave, and the user's role in its project, in one query.

    Outsiders get the same answer as for something that doesn't exist.
    """
    row: Any = next(iter(rows.filter(pk=id, member_id=user_id)), None)
    if row is None or (row.project_binned_at and not even_binned):
        raise NotFound(NOT_FOUND)
    role = Role(row.member_role)
    if not role.includes(needed):
        raise PermissionDenied(f"This needs the role of {needed}, and yours is {role}.")
    return row, role
