"""Measures whether a class is black or white on film, from its boxes."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q

from annotations.labels import box_of, read_revisions
from annotations.models import ClassPolarity, DefectClass, Project, StoredBox
from annotations.pictures import film_pixels
from pipeline.films import Pixels
from pipeline.metrics import looks_dark

AGREEMENT = 0.6
FILMS_PER_CLASS = 20


def measure_class_polarities(project: Project, *, again: bool = False) -> None:
    """For classes of unknown polarity, and with `again` also for those measured before."""
    wanted = Q(polarity=ClassPolarity.UNKNOWN)
    classes = project.classes.filter(wanted | Q(polarity_measured=True) if again else wanted)
    votes: dict[int, Counter[str]] = {each.pk: Counter() for each in classes if each.used}
    films_seen: Counter[int | None] = Counter()
    # By hash, which draws on many welds rather than the first in the alphabet.
    for revision in read_revisions(project).order_by("film__pixel_sha256").iterator():
        open_classes = {pk for pk in votes if films_seen[pk] < FILMS_PER_CLASS}
        if not open_classes:
            break
        if boxes := [box for box in revision.boxes if box["class_id"] in open_classes]:
            films_seen.update({box["class_id"] for box in boxes})
            _vote(votes, boxes, film_pixels(revision.film))
    for class_id, own in votes.items():
        for polarity, count in own.most_common(1):
            agreed = polarity if count >= AGREEMENT * own.total() else ClassPolarity.UNKNOWN
            DefectClass.objects.filter(pk=class_id).update(polarity=agreed, polarity_measured=True)


def _vote(votes: dict[int, Counter[str]], boxes: Iterable[StoredBox], pixels: Pixels) -> None:
    for box in boxes:
        if (is_dark := looks_dark(pixels, box_of(box))) is not None:
            votes[box["class_id"] or 0][
                ClassPolarity.BLACK if is_dark else ClassPolarity.WHITE
            ] += 1
