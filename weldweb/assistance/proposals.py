"""A search's boxes as a person meets them. None is a label until it is saved as one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction

from annotations.labels.saving import box_of, defects_in, lock_film, revision_of
from annotations.models import ClassPolarity, Film
from annotations.review.agreement import SAME_DEFECT_IOU
from pipeline.boxes import Box, BoxArray, as_array, iou
from pipeline.errors import InputError
from pipeline.metrics import COLOURS
from weldweb.assistance.models import Rejection, Search

SAME_BOX_IOU = 0.5


@dataclass(frozen=True)
class Proposal:
    id: str
    box: Box
    class_id: int
    score: float
    label_id: str | None
    """The label that it became, or that boxes the same defect."""
    rejection_id: int | None

    @property
    def is_open(self) -> bool:
        return self.label_id is None and self.rejection_id is None


def proposals_of(film: Film, search: Search, least_score: float = 0) -> list[Proposal]:
    """Best first, and whether or not they have been dealt with."""
    class_ids = _class_ids(film, search)
    labels = defects_in(revision_of(film, film.revision).boxes)
    label_ids, label_boxes = [box["id"] for box in labels], as_array(map(box_of, labels))
    accepted = set(label_ids)
    rejections = list(film.rejections.all())
    rejected = {each.proposal_id: each.pk for each in rejections}
    # Neighbours from one search overlap too, but each is judged by itself.
    detections = search.detections
    earlier = [each for each in rejections if each.proposal_id not in detections]
    earlier_boxes = as_array(Box(*each.box) for each in earlier)
    proposals = []
    for id, (box, class_index, score) in detections.items():
        if score < least_score or (class_id := class_ids[class_index]) is None:
            continue
        label = _likest(box, label_boxes, SAME_DEFECT_IOU)
        twin = _likest(box, earlier_boxes, SAME_BOX_IOU)
        label_id = id if id in accepted else None if label is None else label_ids[label]
        rejection_id = rejected.get(id, None if twin is None else earlier[twin].pk)
        proposals.append(Proposal(id, box, class_id, score, label_id, rejection_id))
    return proposals


def _likest(box: Box, others: BoxArray, least_iou: float) -> int | None:
    overlaps = iou(as_array([box]), others)
    return int(overlaps.argmax()) if overlaps.max(initial=0) >= least_iou else None


def _class_ids(film: Film, search: Search) -> Sequence[int | None]:
    """The project's class for each of the search's."""
    polarities = dict(film.project.classes.values_list("pk", "polarity"))
    if search.promotion:
        # A class can be deleted while it has no label, and its indications must not go with it.
        trained = search.promotion.run.study.snapshot.class_ids
        return [id if id in polarities else next(iter(polarities)) for id in trained]
    first_with = {polarity: id for id, polarity in reversed(polarities.items())}
    return [first_with.get(colour, first_with.get(ClassPolarity.UNKNOWN)) for colour in COLOURS]


@transaction.atomic
def set_rejected(film: Film, ids: Collection[str], rejected: bool, author_id: int | None) -> None:
    lock_film(film)
    searches = [each for each in film.searches.all() if not each.detections.keys().isdisjoint(ids)]
    shown = {each.id: each for search in searches for each in proposals_of(film, search)}
    if not (film.assisted and shown.keys() >= set(ids)):
        raise InputError("Some of those were never proposed for this film.")
    if rejected:
        Rejection.objects.bulk_create(
            Rejection(film=film, proposal_id=id, box=shown[id].box, author_id=author_id)
            for id in set(ids)
            if shown[id].rejection_id is None
        )
    else:
        film.rejections.filter(pk__in=[shown[id].rejection_id or 0 for id in ids]).delete()
