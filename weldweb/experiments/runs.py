"""Reading runs."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from annotations.models import Film, Snapshot
from annotations.storage.counting import count_of
from weldweb.experiments.models import Evaluation, Run, Study
from weldweb.jobs.models import JobState


def runs_in_full() -> QuerySet[Run]:
    evaluations = Prefetch("evaluations", Evaluation.objects.defer("resampled", "labels_by_weld"))
    runs = Run.objects.select_related(
        "study__job", "study__snapshot", "training_job", "evaluation_job"
    )
    return runs.prefetch_related(evaluations)


def snapshots_in_full() -> QuerySet[Snapshot]:
    """Each with the number of runs that were trained or scored on it, and of its flagged films."""
    scored = Evaluation.objects.filter(run=OuterRef("pk"), snapshot=OuterRef(OuterRef("pk")))
    runs = Run.objects.filter(Q(study__snapshot=OuterRef("pk")) | Exists(scored))
    flagged = Film.objects.filter(
        project=OuterRef("project"),
        not_for_training=True,
        snapshot_entries__snapshot=OuterRef("pk"),
    )
    return Snapshot.objects.annotate(run_count=count_of(runs), flagged_since=count_of(flagged))


def state_of(run: Run) -> JobState:
    """A run is running from the start of its training until it is scored."""
    state = JobState(run.evaluation_job.state)
    if state == JobState.QUEUED and run.training_job.state != JobState.QUEUED:
        return JobState.RUNNING
    return state


def evaluations_of(run: Run, snapshot: Snapshot | None = None) -> dict[str, Evaluation]:
    """By split. By default, on the snapshot that it was trained on."""
    snapshot_id = snapshot.pk if snapshot else run.study.snapshot_id
    return {each.split: each for each in run.evaluations.all() if each.snapshot_id == snapshot_id}


def scores_of(run: Run, snapshot: Snapshot | None = None) -> dict[str, Any] | None:
    return {split: each.scores for split, each in evaluations_of(run, snapshot).items()} or None


def snapshots_of(study: Study) -> QuerySet[Snapshot]:
    """The one that it was trained on, and those that it has been rescored on."""
    scored = Evaluation.objects.filter(run__study=study).values("snapshot")
    return Snapshot.objects.filter(Q(pk=study.snapshot_id) | Q(pk__in=scored)).order_by("number")
