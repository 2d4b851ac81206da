"""Where each of a film's labels came from."""

from dataclasses import dataclass
from datetime import datetime

from django.db import models

from annotations.labels.saving import box_of, revision_of
from annotations.models import Film, LabelRevision
from pipeline.boxes import as_array, iou

# Short of 1 by the rounding of a trip through the browser.
UNTOUCHED_IOU = 0.999


class OriginKind(models.TextChoices):
    DRAWN = "drawn"
    IMPORTED = "imported"
    SIMULATED = "simulated"
    SECOND_READING = "second_reading"
    CANDIDATE = "candidate"
    MODEL = "model"


KINDS = {
    LabelRevision.Source.IMPORT.value: OriginKind.IMPORTED,
    LabelRevision.Source.SIMULATOR.value: OriginKind.SIMULATED,
    LabelRevision.Source.SETTLEMENT.value: OriginKind.SECOND_READING,
}


@dataclass
class Origin:
    id: str
    kind: OriginKind
    author: str | None
    created_at: datetime
    run: int | None = None
    score: float | None = None
    adjusted: bool = False


def origins_of(film: Film) -> list[Origin]:
    """In the order of the film's boxes."""
    rows = film.origins.values_list(
        "box_id", "revision__source", "revision__author__username", "revision__created_at"
    )
    first_saved = {row[0]: row[1:] for row in rows}
    proposed = {
        id: (search.promotion, detection)
        for search in film.searches.select_related("promotion")
        for id, detection in search.detections.items()
    }
    origins = []
    for box in revision_of(film, film.revision).boxes:
        source, author, created_at = first_saved[box["id"]]
        origin = Origin(box["id"], KINDS.get(source, OriginKind.DRAWN), author, created_at)
        if box["id"] in proposed:
            promotion, detection = proposed[box["id"]]
            origin.kind = OriginKind.MODEL if promotion else OriginKind.CANDIDATE
            origin.run, origin.score = promotion.run_id if promotion else None, detection.score
            overlap = iou(as_array([box_of(box)]), as_array([detection.box]))[0]
            origin.adjusted = bool(overlap < UNTOUCHED_IOU)
        origins.append(origin)
    return origins
