"""Choosing a run's threshold on validation films, and putting the run to use."""

from collections.abc import Iterator
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from annotations.models import Project, Split
from annotations.storage.transaction_locks import lock_project
from pipeline.errors import InputError
from pipeline.metrics import FilmOutcomes
from pipeline.metrics.detection_rate import LEAST_DEFECTS
from pipeline.metrics.thresholds import detected_at, least_effort_threshold, threshold_for
from weldweb.assistance.models import Promotion
from weldweb.experiments.analysis import analysis_of
from weldweb.experiments.models import Run
from weldweb.experiments.runs import evaluations_of
from weldweb.experiments.weights import open_weights

LEAST_WELDS = 4


def promoted(project: Project) -> Promotion | None:
    return project.promotions.filter(retired_at=None).select_related("run__study").first()


def frozen_threshold(run: Run) -> float:
    """That of the run's last promotion, even if another run is in use by now."""
    promotion = run.promotions.first()
    if promotion is None:
        raise InputError(f"Run {run.pk} has no frozen threshold. Promote it on its page first.")
    check_weights(promotion)
    return promotion.threshold


def check_weights(promotion: Promotion) -> None:
    open_weights(promotion.run).close()
    if promotion.run.weights_sha256 != promotion.weights_sha256:
        raise InputError(
            f"Run {promotion.run_id} was promoted while its weights were damaged. Promote it again."
        )


def plan_promotion(run: Run, detection_rate: float) -> Promotion:
    """Unsaved, and with no test figures: a rate chosen in sight of them would be tuned to them."""
    if run.fold is not None:
        raise InputError("A fold has no validation films. Train without cross-validation.")
    if not run.weights or Split.VAL not in evaluations_of(run):
        raise InputError("Only a run that was trained here, and is scored, can be promoted.")
    films = _outcomes(run, Split.VAL)
    threshold = threshold_for(films, detection_rate)
    validation = detected_at(films, threshold)
    return Promotion(
        project_id=run.project_id,
        run=run,
        detection_rate=detection_rate,
        threshold=threshold,
        labelling_threshold=least_effort_threshold(films),
        validation=asdict(validation),
        caveats=list(_caveats(run, validation.defects)),
    )


def _outcomes(run: Run, split: Split) -> list[FilmOutcomes]:
    return [seen.lenient for seen in analysis_of(evaluations_of(run)[split]).films]


def _caveats(run: Run, defect_count: int) -> Iterator[str]:
    snapshot = run.study.snapshot
    summary = snapshot.splits[Split.VAL]
    unseen = [
        n for n, count in zip(snapshot.class_names, summary["labels"], strict=True) if not count
    ]
    if defect_count < LEAST_DEFECTS:
        yield f"Too few validation defects to trust the rate: {defect_count}, not {LEAST_DEFECTS}."
    if summary["welds"] < LEAST_WELDS:
        yield f"Too few validation welds: {summary['welds']}. On others the rate may be far lower."
    if unseen:
        yield f"The rate says nothing of classes with no validation label: {', '.join(unseen)}."
    if snapshot.films.filter(split=Split.VAL, film__assisted=True).exists():
        yield "Some validation films were labelled with proposals, which flatters their rate."
    if snapshot.films.filter(split=Split.TEST, film__assisted=True).exists():
        yield "Some test films were labelled with proposals, which flatters their rate."
    for merged in snapshot.merged_classes:
        names = {member["id"]: member["name"] for member in merged["members"]}
        yield (
            f"The model doesn't tell {', '.join(names.values())} apart. It proposes them all as "
            f"{names[merged['id']]}, so check the class of each."
        )
    if snapshot.left_out.keys() & {Split.VAL, Split.TEST}:
        yield "Some validation or test films were flagged “not for training”, and not counted."
    if snapshot.leaks:
        yield "The split parts welds, which flatters the rates."
    if snapshot.films.filter(film__simulated=True).exists():
        yield "The model's films include simulated ones, whose rates say nothing of real welds."


def promote(run: Run, detection_rate: float, author_id: int | None) -> Promotion:
    promotion = plan_promotion(run, detection_rate)
    promotion.test = asdict(detected_at(_outcomes(run, Split.TEST), promotion.threshold))
    promotion.weights_sha256, promotion.author_id = run.weights_sha256, author_id
    check_weights(promotion)
    with transaction.atomic():
        lock_project(promotion.project)
        retire(promotion.project)
        promotion.save()
    return promotion


def retire(project: Project) -> None:
    project.promotions.filter(retired_at=None).update(retired_at=timezone.now())
