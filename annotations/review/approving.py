"""Submitting, approving and sending back. Each acts on the revision that its author saw."""

from django.db import transaction

from annotations.labels.history import StaleViewError, require_newest
from annotations.labels.saving import lock_film, set_read, standing_state
from annotations.models import Comment, Film, FilmState, ReviewEvent
from pipeline.errors import InputError


@transaction.atomic
def review_film(film: Film, state: str, seen_revision: int, author_id: int, text: str) -> None:
    """`state` is the one that the film enters."""
    require_newest(film, seen_revision)
    if (film.state, state) == (FilmState.APPROVED, FilmState.SUBMITTED):
        # Approving makes no revision, so a page that has not heard of it still looks current.
        raise StaleViewError("These labels have been approved already.")
    if text:
        add_comment(film, author_id, text)
    if state == FilmState.SENT_BACK:
        if not film.comments.filter(resolved=False).exists():
            raise InputError("Say what needs changing, in a comment.")
        film.assignee_id = film.assignee_id or _last_labeller(film)
    if film.state == state:
        return
    # Labels that are known to be wrong must not be trained or scored on.
    film.state, assignee_id = FilmState.READ, film.assignee_id
    film.save(update_fields=["state"])
    set_read(film, state != FilmState.SENT_BACK, author_id)
    film.state, film.assignee_id = state, assignee_id
    film.save(update_fields=["state", "assignee"])
    film.review_events.create(kind=state, revision=film.revision, author_id=author_id)


@transaction.atomic
def take_back_submission(film: Film, author_id: int) -> None:
    """Leaves the film as if it had only been marked as read."""
    lock_film(film)
    last = film.review_events.first()
    if last is None or last.kind != ReviewEvent.Kind.SUBMITTED or last.author_id != author_id:
        raise InputError("Only your own submission can be taken back, and only until its review.")
    last.delete()
    film.state = standing_state(film)
    film.save(update_fields=["state"])


def _last_labeller(film: Film) -> int | None:
    submissions = film.review_events.filter(kind=ReviewEvent.Kind.SUBMITTED)
    editors = film.revisions.exclude(author=None).order_by("-number")
    return (
        submissions.values_list("author", flat=True).first()
        or editors.values_list("author", flat=True).first()
    )


def add_comment(
    film: Film, author_id: int, text: str, x: float | None = None, y: float | None = None
) -> Comment:
    if (x, y) != (None, None) and (
        x is None or y is None or not (0 <= x <= film.width and 0 <= y <= film.height)
    ):
        raise InputError("A pin needs an x and a y on the film.")
    return film.comments.create(author_id=author_id, text=text, x=x, y=y)
