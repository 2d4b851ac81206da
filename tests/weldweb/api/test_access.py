"""Walks every route in the schema, so that a new one can't be forgotten."""

import re
from dataclasses import asdict

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator

from annotations.invitations import invite
from pipeline.metrics.thresholds import Detected
from tests.support.films import source, yolo_dataset
from tests.support.site import import_files
from weldweb.experiments.contrast import start_survey
from weldweb.experiments.outside import add_outside_model
from weldweb.experiments.studies import start_study
from weldweb.jobs.models import Job
from weldweb.jobs.running import run_job
from weldweb.transfers.exports import start_export
from weldweb.transfers.imports import create_import

ROLES = ["viewer", "labeller", "reviewer", "owner"]
PUBLIC = {
    "/api/session",
    "/api/first-account",
    "/api/invitations/look-up",
    "/api/invitations/accept",
}
ANY_ACCOUNT = {
    "/api/password",
    "/api/presets",
    "/api/class-sets",
    "/api/projects",
    "/api/tokens",
    "/api/tokens/{id}",
}
ADMINISTRATORS = {"/api/users", "/api/users/{id}"}
# Reading needs a viewer, and changing an owner, except for these.
LEAST_ROLES = {
    "owner": ["GET projects/{id}/invitations"],
    "viewer": ["POST films/{id}/preview", "POST films/{id}/pictures", "POST projects/{id}/exports"],
    "labeller": [
        "GET readings/{id}/labels",
        "PATCH comments/{id}",
        "PATCH films/{id}",
        "POST films/{id}/comments",
        "POST films/{id}/proposals",
        "POST films/{id}/rejections",
        "POST projects/{id}/inspections",
        "POST projects/{id}/ranking",
        "POST films/{id}/review",
        "POST films/{id}/revisions/{number}/restore",
        "POST projects/{id}/boxes",
        "POST projects/{id}/films",
        "POST projects/{id}/recipes",
        "POST projects/{id}/surveys",
        "POST readings/{id}/finish",
        "PUT readings/{id}/labels",
        "POST films/{id}/polarity",
        "POST imports/{id}/files",
        "POST imports/{id}/polarity",
        "POST imports/{id}/start",
        "POST imports/{id}/undo",
        "POST films/{id}/region",
        "PUT films/{id}/region",
        "POST projects/{id}/imports",
        "PUT films/{id}/labels",
    ],
    "reviewer": [
        "DELETE films/{id}",
        "DELETE readings/{id}",
        "DELETE projects/{id}/promotions",
        "POST inspections/{id}/verdict",
        "POST projects/{id}/retraining",
        "POST runs/{id}/promotion",
        "POST projects/{id}/groups",
        "POST projects/{id}/readings",
        "POST snapshots/{id}/outside-models",
        "POST snapshots/{id}/rescore",
        "POST studies/{id}/seeds",
        "POST readings/{id}/settle",
        "POST films/{id}/restore",
        "POST jobs/{id}/cancel",
        "POST projects/{id}/snapshots",
        "POST projects/{id}/studies",
        "POST runs/{id}/cancel",
        "POST studies/{id}/cancel",
    ],
}


def operations():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return [(method.upper(), path) for path in paths for method in paths[path]]


def least_role(method, path):
    operation = f"{method} {path.removeprefix('/api/')}"
    listed = [role for role, names in LEAST_ROLES.items() if operation in names]
    return listed[0] if listed else "viewer" if method == "GET" else "owner"


def promote_unchecked(run):
    found = asdict(Detected(1, 1, 1, 0, 0.05))
    figures = {"validation": found, "test": found, "caveats": []}
    return run.promotions.create(
        project=run.study.project, detection_rate=1, threshold=0, labelling_threshold=0, **figures
    )


@pytest.fixture
def call(project, owner):
    """Calls a route on something of the project's, and undoes what it did."""
    import_files(project, yolo_dataset(3))
    study = start_study(project, preset="smoke", recipes=["raw"], seeds=1)
    add_outside_model(study.snapshot, "theirs", source("found.json", "[]"), None)
    run_job(Job.objects.latest("pk").pk)
    promotion = promote_unchecked(study.runs.get())
    inspection = project.inspections.create(film=project.films.first(), promotion=promotion)
    verdict = project.verdicts.create(signer=owner.user, signed_at=timezone.now(), record={})
    default_storage.save(verdict.pdf_name, ContentFile(b"%PDF"))
    rows = {
        "inspections": inspection,
        "verdicts": verdict,
        "evaluations": study.snapshot.evaluations.get(),
        "classes": project.classes.first(),
        "comments": project.films.first().comments.create(author=owner.user, text="x"),
        "invitations": invite(project, "viewer", owner.user.pk)[0],
        "readings": project.readings.create(film=project.films.last(), reader=owner.user),
        "surveys": start_survey(project, ["raw"]),
        "exports": start_export(project, "coco"),
        "films": project.films.first(),
        "imports": create_import(project, "auto", None),
        "jobs": study.job,
        "members": project.memberships.first(),
        "projects": project,
        "runs": study.runs.get(),
        "snapshots": study.snapshot,
        "studies": study,
        "tokens": owner.user.tokens.get(),
        "users": owner.user,
    }

    def call(client, method, path):
        url = path.replace("{picture}", "film").replace("{recipe}", "raw")
        if "{id}" in url:
            url = url.replace("{id}", str(rows[path.split("/")[2]].pk))
        with transaction.atomic():
            response = getattr(client, method.lower())(re.sub(r"\{\w+\}", "0", url))
            transaction.set_rollback(True)
        return response

    return call


def test_strangers_are_turned_away_everywhere(call, stranger):
    statuses = {operation: call(stranger, *operation).status_code for operation in operations()}
    assert {path for (_, path), status in statuses.items() if status != 401} == PUBLIC


def test_outsiders_learn_nothing_even_as_administrators(call, client_as):
    outsider = client_as(None, is_admin=True)
    for method, path in operations():
        if path not in PUBLIC | ANY_ACCOUNT | ADMINISTRATORS:
            response = call(outsider, method, path)
            assert response.status_code == 404, (method, path)
            assert "not a member" in response.json()["detail"]
    assert outsider.get("/api/projects").json()["results"] == []
    assert call(outsider, "DELETE", "/api/tokens/{id}").status_code == 404


@pytest.mark.parametrize("role", ROLES)
def test_members_may_do_what_their_role_allows(call, client_as, project, role):
    member = client_as(role, "member")
    project.readings.update(reader=member.user, stage="finished")
    for method, path in operations():
        if path not in PUBLIC | ANY_ACCOUNT:
            is_allowed = ROLES.index(role) >= ROLES.index(least_role(method, path))
            is_allowed &= path not in ADMINISTRATORS
            assert (call(member, method, path).status_code != 403) == is_allowed, (method, path)
