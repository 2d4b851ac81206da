"""The API's routes, and something real for each to act on."""

import functools
import json

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator

from annotations.projects.invitations import invite
from tests.support.films import source, three_welds
from tests.support.site import import_files
from weldweb.experiments.contrast import start_survey
from weldweb.experiments.models import SavedPreset
from weldweb.experiments.outside import add_outside_model
from weldweb.experiments.saved_presets import save_preset
from weldweb.experiments.studies import start_study
from weldweb.inspection.handing_in import hand_in
from weldweb.jobs.models import Job
from weldweb.jobs.running import run_job
from weldweb.library.catalogue import find_model
from weldweb.transfers.exports import start_export
from weldweb.transfers.imports import create_import


@functools.cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def operations():
    return [(method.upper(), path) for path, own in schema()["paths"].items() for method in own]


def fields_in(part, name=""):
    """The name and type of each plain value that a part of the schema describes."""
    if isinstance(part, list):
        for each in part:
            yield from fields_in(each, name)
    elif "$ref" in part:
        yield from fields_in(schema()["components"]["schemas"][part["$ref"].split("/")[-1]], name)
    elif "in" in part:
        yield from fields_in(part["schema"], part["name"]) if part["in"] == "query" else []
    elif "content" in part:
        yield from fields_in([each["schema"] for each in part["content"].values()])
    elif "properties" in part:
        for own, each in part["properties"].items():
            yield from fields_in(each, own)
    elif inner := part.get("items") or part.get("allOf"):
        yield from fields_in(inner, name)
    elif name:
        yield name, part.get("type")


def inputs_of(method, path):
    operation = schema()["paths"][path][method.lower()]
    return set(fields_in([*operation.get("parameters", []), operation.get("requestBody", {})]))


def promote_unchecked(run):
    found = {"films": 1, "defects": 1, "hits": 1, "false_calls": 0, "least_rate": 0.05}
    snapshot = run.study.snapshot
    figures = {"validation": found, "test": found, "frozen_caveats": [], "snapshot": snapshot}
    figures |= {"class_ids": snapshot.class_ids}
    return run.promotions.create(
        project=run.study.project, detection_rate=1, threshold=0, labelling_threshold=0, **figures
    )


def one_of_everything(project, owner):
    """By the first word of the addresses that take its id."""
    import_files(project, three_welds())
    study = start_study(project, preset="smoke", recipes=["raw"], seeds=1)
    tested = study.snapshot.films.filter(split="test")[0].name
    found = [{"file_name": tested, "category_id": 1, "bbox": [1, 1, 9, 9], "score": 0.5}]
    add_outside_model(study.snapshot, "theirs", source("found.json", json.dumps(found)), None)
    run_job(Job.objects.latest("pk").pk)
    promotion = promote_unchecked(study.runs.get())
    hand_in(project, [project.films.first()], None)
    project.inspections.update(promotion=promotion)
    inspection = project.inspections.first()
    signed = {"signer": owner, "signed_at": timezone.now(), "record": {}, "decision": "rejected"}
    verdict = project.verdicts.create(weld=inspection.weld, **signed)
    default_storage.save(verdict.pdf_name, ContentFile(b"%PDF"))
    return {
        "inspections": inspection,
        "verdicts": verdict,
        "welds": inspection.weld,
        "reports": project.reports.create(number="RT-1", author=owner),
        "evaluations": study.snapshot.evaluations.get(),
        "classes": project.classes.first(),
        "comments": project.films.first().comments.create(author=owner, text="x"),
        "invitations": invite(project, "viewer", owner.pk)[0],
        "readings": project.readings.create(film=project.films.last(), reader=owner),
        "surveys": start_survey(project, ["raw"]),
        "exports": start_export(project, "coco"),
        "films": project.films.first(),
        "imports": create_import(project, "auto", None),
        "jobs": study.job,
        "models": find_model("starter"),
        "members": project.memberships.first(),
        "presets": save_preset(SavedPreset(project=project), name="mine", preset="smoke"),
        "projects": project,
        "proposal-sources": project.proposal_sources.create(name="a script"),
        "runs": study.runs.get(),
        "snapshots": study.snapshot,
        "studies": study,
        "tokens": owner.tokens.first(),
        "users": owner,
    }
