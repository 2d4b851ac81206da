"""Reading runs and their scores."""

from typing import Any

from django.db.models import QuerySet

from annotations.models import Snapshot, Split
from weldweb.experiments.models import Run
from weldweb.jobs.models import JobState


def runs_in_full() -> QuerySet[Run]:
    return Run.objects.select_related(
        "study__job", "training_job", "evaluation_job"
    ).prefetch_related("evaluations")


def state_of(run: Run) -> JobState:
    """A run is running from the start of its training until it is scored."""
    state = JobState(run.evaluation_job.state)
    if state == JobState.QUEUED and run.training_job.state != JobState.QUEUED:
        return JobState.RUNNING
    return state


def scores_of(run: Run) -> dict[str, Any] | None:
    evaluations = [e for e in run.evaluations.all() if e.snapshot_id == run.study.snapshot_id]
    return {evaluation.split: evaluation.scores for evaluation in evaluations} or None


def leaderboard(snapshot: Snapshot) -> list[Run]:
    """Ranked on validation films, so that picking the top row doesn't flatter its test score."""
    scored = [
        (run, scores)
        for run in runs_in_full().filter(study__snapshot=snapshot)
        if (scores := scores_of(run))
    ]
    scored.sort(key=lambda entry: -(entry[1][Split.VAL]["map50"] or 0))
    return [run for run, _ in scored]
