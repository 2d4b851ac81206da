"""Who changed what, and going back."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotations.labels.saving import lock_film, revision_of, save_labels
from annotations.models import Film, LabelRevision
from pipeline.errors import InputError


class StaleViewError(InputError):
    """Someone acted on labels that have changed since they looked."""

    def __init__(
        self, message: str = "The labels have changed since you looked. Check them and try again."
    ) -> None:
        super().__init__(message)


def require_newest(film: Film, seen_revision: int) -> None:
    lock_film(film)
    if film.revision != seen_revision:
        raise StaleViewError


def describe_changes(film: Film, revisions: Sequence[LabelRevision]) -> list[dict[str, Any]]:
    """Each revision, with how many boxes it added, removed and changed."""
    earlier = film.revisions.filter(number__in=[revision.number - 1 for revision in revisions])
    boxes_at = dict(earlier.values_list("number", "boxes"))
    described = []
    for revision in revisions:
        before = {box["id"]: box for box in boxes_at.get(revision.number - 1, [])}
        after = {box["id"]: box for box in revision.boxes}
        described.append(
            {
                "number": revision.number,
                "author": revision.author and revision.author.username,
                "source": revision.source,
                "is_read": revision.is_read,
                "created_at": revision.created_at,
                "added": len(after.keys() - before.keys()),
                "removed": len(before.keys() - after.keys()),
                "changed": sum(before.get(id, box) != box for id, box in after.items()),
            }
        )
    return described


@transaction.atomic
def restore(film: Film, number: int, seen_revision: int, author_id: int) -> LabelRevision:
    """Adds a revision with an earlier one's boxes. Nothing leaves the history."""
    require_newest(film, seen_revision)
    wanted = revision_of(film, number)
    return save_labels(
        film,
        base_revision=seen_revision,
        boxes=wanted.boxes,
        is_read=wanted.is_read,
        author_id=author_id,
        source=LabelRevision.Source.RESTORE,
    )
