from dataclasses import asdict

from annotations.labels import ignored_in, labels_of
from annotations.models import Snapshot, Split
from pipeline.metrics import ScoredFilm, score
from weldweb.experiments.models import Run
from weldweb.jobs.context import JobContext
from weldweb.jobs.kinds import job_kind


@job_kind("evaluate")
def evaluate_run(context: JobContext) -> None:
    run = Run.objects.get(evaluation_job=context.job)
    snapshot = run.study.snapshot
    scores = {}
    for done, split in enumerate(Split):
        context.progress(done / len(Split), f"Scoring {split.label} films")
        scores[split] = asdict(score(snapshot.class_names, scored_films(run, snapshot, split)))
    with context.writing_results():
        for split, figures in scores.items():
            run.evaluations.update_or_create(
                snapshot=snapshot, split=split, defaults={"scores": figures}
            )


def scored_films(run: Run, snapshot: Snapshot, split: Split) -> list[ScoredFilm]:
    entries = snapshot.films.filter(split=split).select_related("revision")
    predictions = run.predictions.filter(film__in=entries.values("film"))
    detections = {prediction.film_id: prediction.detections for prediction in predictions}
    return [
        ScoredFilm.ignoring(
            labels_of(entry.revision.boxes, snapshot.class_ids),
            detections[entry.film_id],
            ignored_in(entry.revision.boxes),
            len(snapshot.classes),
        )
        for entry in entries
    ]
