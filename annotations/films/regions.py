"""Changing a film's weld region. Labels never shape it."""

from collections.abc import Sequence

from django.db import transaction

from annotations.films.pictures import film_pixels
from annotations.labels.saving import ids_outside_region, lock_film, revision_of
from annotations.models import Film
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.films import Region, find_region

MAX_POINTS = 200
LEAST_SIDE_PX = 16


def set_region(film: Film, points: Sequence[Sequence[float]] | None) -> None:
    """None is the whole film."""
    region = None
    if points is not None:
        region = Region(tuple((x, y) for x, y in points)).clipped(
            Box(0, 0, film.width, film.height)
        )
        if region is None or min(region.bounds.width, region.bounds.height) < LEAST_SIDE_PX:
            raise InputError(f"The region must span at least {LEAST_SIDE_PX} px of the film.")
    save_region(film, region, by_user=True)


def find_region_again(film: Film) -> None:
    save_region(film, find_region(film_pixels(film)), by_user=False)


@transaction.atomic
def save_region(film: Film, region: Region | None, *, by_user: bool) -> None:
    lock_film(film)
    film.weld_region, film.region_edited = region, by_user
    film.outside_count = len(ids_outside_region(film, revision_of(film, film.revision).boxes))
    film.save(update_fields=["region", "region_edited", "outside_count"])
