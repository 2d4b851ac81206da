"""Fills the installation in WELDWEB_HOME for the load benchmark, unless it is filled already.

It then signs everybody in, and prints their cookies and some ids as JSON.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import product
from typing import Any

import django
import numpy as np
from django.core.management import call_command

django.setup()
call_command("migrate", verbosity=0)

# ruff: noqa: E402
from django.conf import settings
from django.db import connection, transaction
from django.test import Client

from annotations.models import CurrentBox, Film, Membership, Project, Role, Snapshot
from annotations.projects.classes import add_class
from annotations.projects.managing import create_project
from annotations.splits.groups import regroup
from annotations.splits.snapshots import take_snapshot
from benchmarks.load_films import FilmMaker
from pipeline.metrics import COLOURS
from pipeline.metrics.calls import count_calls
from pipeline.metrics.resampling import RESAMPLES
from pipeline.metrics.scoring import RECALL_STEPS, ClassScores, Scores
from pipeline.preprocess import RECIPES
from weldweb.accounts.models import User
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job, JobState
from weldweb.transfers.demo import add_simulated_film

LABELLERS = 50
ACCOUNTS = 100
"""The search for SQLite's limit may need more people than have labelled."""
READINGS_EACH = 5
SIMULATED_FILMS = 12
generator = np.random.default_rng(0)


@contextmanager
def loading_in_bulk() -> Iterator[None]:
    """Builds the large indexes afterwards. SQLite is never analysed, as in a real installation."""
    editor, is_postgresql = connection.schema_editor(), connection.vendor == "postgresql"
    indexes = [(model, index) for model in (Film, CurrentBox) for index in model._meta.indexes]
    with connection.cursor() as cursor:
        # The first skips checking each row's foreign keys.
        cursor.execute(
            "SET LOCAL session_replication_role = replica"
            if is_postgresql
            else "PRAGMA cache_size = -1000000"
        )
        for _, index in indexes:
            cursor.execute(f"DROP INDEX {index.name}")
        yield
        for model, index in indexes:
            cursor.execute(str(index.create_sql(model, editor)))
        if is_postgresql:
            cursor.execute("ANALYZE")


@transaction.atomic
def add_projects(film_count: int) -> None:
    owner = User.objects.create(username="owner", is_superuser=True)
    project = create_project("Synthetic", owner.pk)
    for name in ("slag", "crack", "lack of fusion", "undercut"):
        add_class(project, name=name, polarity="black")
    project.classes.update(used=True)
    people = [User.objects.create(username=f"labeller-{n:03}") for n in range(ACCOUNTS)]
    Membership.objects.bulk_create(
        Membership(project=project, user=user, role=Role.LABELLER) for user in people
    )
    with loading_in_bulk():
        FilmMaker(project, [user.pk for user in people[:LABELLERS]]).add_films(film_count)
    approved = project.films.filter(state="approved")
    for film, reader in zip(approved, people[:LABELLERS] * READINGS_EACH, strict=False):
        project.readings.create(film=film, reader=reader)
    add_scored_runs(take_snapshot(project))

    simulated = create_project("Simulated", owner.pk, simulated=True)
    for seed in range(SIMULATED_FILMS):
        add_simulated_film(simulated, seed, labelled=True)
    regroup(simulated)


def add_scored_runs(snapshot: Snapshot) -> None:
    """Four studies of three recipes and three seeds. Their figures are random, of the real size."""
    project, columns = snapshot.project, len(snapshot.classes) + len(COLOURS)
    labels = {
        split: generator.poisson(8, (columns, summary["welds"])).tolist()
        for split, summary in snapshot.splits.items()
    }

    def job(kind: str) -> Job:
        return project.jobs.create(kind=kind, queue="short", state=JobState.SUCCEEDED, progress=1)

    for preset, bead_crop in product(("quick", "thorough"), (False, True)):
        study = project.studies.create(
            snapshot=snapshot, preset=preset, bead_crop=bead_crop, job=job("preprocess")
        )
        for seed, recipe in product(range(3), ("raw", "typical", "proposed")):
            run = study.runs.create(
                recipe=recipe,
                recipe_parameters=RECIPES[recipe].record,
                seed=seed,
                training_job=job("train"),
                evaluation_job=job("evaluate"),
                epochs=[
                    {"epoch": n, "train_loss": 1 / n, "val_loss": 2 / n, "val_map50": 1 - 1 / n}
                    for n in range(1, 41)
                ],
                train_seconds=300,
            )
            for split, counts in labels.items():
                add_evaluation(run, split, counts)


def add_evaluation(run: Run, split: str, labels_by_weld: list[list[int]]) -> None:
    def scores(names: list[str]) -> dict[str, Any]:
        classes = {}
        for name in names:
            curve = sorted(generator.random(len(RECALL_STEPS)).tolist(), reverse=True)
            classes[name] = ClassScores(1000, 5000, curve[50], curve[70], curve[49], curve)
        return asdict(Scores(*generator.uniform(0.4, 0.6, 2).tolist(), classes))

    resampled = generator.normal(0.5, 0.01, (RESAMPLES, len(labels_by_weld)))
    run.evaluations.create(
        snapshot=run.study.snapshot,
        split=split,
        scores=scores(run.study.snapshot.class_names),
        roll_up=scores(list(COLOURS)),
        labels_by_weld=labels_by_weld,
        resampled=resampled.astype("<f4").tobytes(),
        calls={"counts": count_calls([]), "thresholds": [0.25], "source": "untuned"},
    )


def signed_in(user: User) -> str:
    client = Client()
    client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"


@transaction.atomic
def describe() -> dict[str, Any]:
    project = Project.objects.get(simulated=False)
    owner, *labellers = User.objects.order_by("pk")
    editable = project.films.filter(binned_at=None, state__in=["read", "unread"], label_count__gt=0)
    return {
        "project": project.pk,
        "simulated_project": Project.objects.get(simulated=True).pk,
        "snapshot": project.snapshots.get(number=1).pk,
        "films": list(editable.order_by("pk").values_list("pk", flat=True)),
        "owner": signed_in(owner),
        "labellers": [signed_in(user) for user in labellers],
    }


def main() -> None:
    if not Project.objects.exists():
        add_projects(int(sys.argv[1]))
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")  # As autovacuum would within minutes.
    print(json.dumps(describe()))


main()
