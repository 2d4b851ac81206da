"""Keeps a model from being scored on pictures that it has seen, in whichever project."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

import numpy as np
from django.db.models import Q, QuerySet

from annotations.films.pictures import decode_film
from annotations.models import Film, FilmLandmarks, Project, Snapshot, SnapshotFilm, Split
from annotations.splits.inferring_welds import are_next_frames
from annotations.storage.bulk import ROWS_A_BATCH, in_batches
from pipeline.errors import InputError
from pipeline.films import Pixels
from pipeline.films.landmarks import LANDMARK, Landmarks, landmarks_of
from pipeline.films.memory import Memory, Recogniser, Remembered, thinned
from pipeline.text import fold

MOST_FRAMES_COMPARED = 30

Progress = Callable[[float, str], None]
Sightings = Iterator[tuple[Film, Remembered]]


def films_of_welds(entries: QuerySet[SnapshotFilm], project: Project) -> QuerySet[Film]:
    """The entries' films, and all that are grouped with them by now, read or not."""
    return project.films.filter(group__in=entries.order_by().values("film__group"))


def remember(trained_on: QuerySet[Film], chosen_on: QuerySet[Film]) -> Memory:
    count = trained_on.count() + chosen_on.count()

    def pictures(films: QuerySet[Film], is_trained_on: bool) -> list[Remembered]:
        return [
            Remembered(
                film.pixel_sha256, film.stamp, is_trained_on, thinned(_landmarks(film), count)
            )
            for film in in_batches(films.select_related("landmarks").order_by("pixel_sha256"))
        ]

    return Memory(pictures(trained_on, True), True) | Memory(pictures(chosen_on, False), True)


def _landmarks(film: Film) -> Landmarks:
    with suppress(FilmLandmarks.DoesNotExist):
        return np.frombuffer(film.landmarks.packed, LANDMARK)
    # A film whose file is damaged is still known by its hash.
    pixels = _pixels_of(film.pixel_sha256)
    return np.empty(0, LANDMARK) if pixels is None else landmarks_of(pixels)


def refuse_seen_films(
    memory: Memory,
    name: str,
    snapshot: Snapshot,
    held_out: Sequence[str] = (),
    progress: Progress | None = None,
) -> None:
    """A model may have been chosen on a validation film's weld, but never on a test film's.

    `held_out` names the welds that a cross-validation scores, in place of those films. With no
    `progress`, as in a request, only the very same pictures are looked for, and not their copies.
    """
    if not memory.pictures:
        return
    scored = snapshot.films.filter(Q(group__in=held_out) if held_out else ~Q(split=Split.TRAIN))
    films = films_of_welds(scored, snapshot.project)
    sightings = [_same_pictures(memory, films)]
    if progress:
        sightings += [_next_frames(memory, films), _copies(memory, films, progress)]
    tested = scored if held_out else scored.filter(split=Split.TEST)
    tested_groups = set(tested.values_list("film__group", flat=True))
    for film, picture in (each for own in sightings for each in own):
        if picture.trained_on or film.group in tested_groups:
            entries = (scored if picture.trained_on else tested).filter(film__group=film.group)
            entry = entries.filter(film=film).first() or entries[0]
            kind = "held-out" if held_out else Split(entry.split).label
            use = "trained on" if picture.trained_on else "was chosen on"
            what = "it, a copy or a nearby frame" if entry.film_id == film.pk else "its weld"
            raise InputError(
                f"{entry.name} is a {kind} film of snapshot {snapshot.number}, and {name} {use} "
                f"{what}. A score on it would flatter the model."
            )


def _same_pictures(memory: Memory, films: QuerySet[Film]) -> Sightings:
    by_hash = {
        sha256: each
        for each in sorted(memory.pictures, key=lambda each: each.trained_on)
        for sha256 in (each.sha256, each.stamp)
    }
    for film in films.only("pixel_sha256", "source_sha256", "group", "project"):
        for sha256 in {film.pixel_sha256, film.stamp} & by_hash.keys():
            yield film, by_hash[sha256]


def _films_showing(hashes: Iterable[str]) -> QuerySet[Film]:
    # Naming the projects lets the database use its index.
    return Film.objects.filter(project__in=Project.objects.all(), pixel_sha256__in=hashes)


def _next_frames(memory: Memory, films: QuerySet[Film]) -> Sightings:
    """Other frames of a video, known by a remembered frame that some project here has.

    A weld's name alone says nothing, as projects number theirs alike. They must look alike too.
    """

    def by_weld(films: Iterable[Film]) -> dict[object, list[Film]]:
        welds = defaultdict(list)
        for film in films:
            welds[fold(film.group), film.width, film.height].append(film)
        return {key: own[:: len(own) // MOST_FRAMES_COMPARED + 1] for key, own in welds.items()}

    pictures = {each.sha256: each for each in memory.pictures}
    hashes = list(pictures)
    theirs = by_weld(
        film
        for start in range(0, len(hashes), ROWS_A_BATCH)
        for film in _films_showing(hashes[start : start + ROWS_A_BATCH])
    )
    for weld, own in by_weld(films).items():
        for film, other in product(own, theirs.get(weld, [])):
            if are_next_frames(bytes(film.summary), bytes(other.summary)):
                yield film, pictures[other.pixel_sha256]


def _copies(memory: Memory, films: QuerySet[Film], progress: Progress) -> Sightings:
    recogniser, count = Recogniser(memory.pictures, _pixels_of), films.count()
    for done, film in enumerate(in_batches(films.select_related("landmarks"))):
        progress(done / count, f"Checking that the model has not seen film {done + 1} of {count}")
        for picture in recogniser.sources_of(film.pixel_sha256, _landmarks(film)):
            yield film, picture


def _pixels_of(sha256: str) -> Pixels | None:
    with suppress(InputError):
        if film := _films_showing([sha256]).first():
            return decode_film(film).pixels
    return None
