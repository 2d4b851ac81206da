"""What a reader should know before signing. None of it keeps them from signing."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from weldweb.inspection.quality import unrecorded
from weldweb.inspection.records import Figures, FilmRecord, FilmResult
from weldweb.inspection.shots import Shot

# A tape round a pipe and the film's own scale do differ, but by less than this.
MOST_SCALE_RATIO = 1.25
FIGURES = {
    "largest_mm": ("The largest indication", "mm"),
    "summed_length_mm": ("The summed length in the worst 100 mm", "mm"),
    "pore_area_mm2": ("The pore area in the worst 100 mm", "mm²"),
}


def warnings_on(
    records: Sequence[FilmRecord], figures: Figures, removed: Sequence[str]
) -> Iterator[str]:
    """Among the records, a replaced film is followed by the one that replaces it."""
    films = [each for each in records if not each.replaced_by]
    for old, new in pairwise(records):
        is_unrepaired = Shot.named(old.shot).repair == Shot.named(new.shot).repair
        if old.replaced_by and old.result == FilmResult.REJECTED and is_unrepaired:
            yield f"{old.name} is rejected, and is replaced by a retake with no repair."
    for name, (words, unit) in FIGURES.items():
        if (figure := getattr(figures, name)).is_over:
            yield f"{words} is {figure.value:g} {unit}, over the limit of {figure.limit:g} {unit}."
    if removed:
        yield f"These films were the weld's, and are binned or moved: {', '.join(removed)}."
    if len(films) > 1 and any(each.indications and not each.is_on_markers for each in films):
        yield "Films with no markers are measured one by one, so no sum runs across their ends."
    for film in films:
        if film.name in figures.unmeasured:
            yield f"{film.name} has no scale, so its indications are in pixels and in no figure."
        elif film.markers and not film.is_on_markers:
            yield f"{film.name} has no scale, so it needs a second marker."
        if (ratio := _scale_ratio(film)) > MOST_SCALE_RATIO:
            yield (
                f"The markers of {film.name} and its scale differ by a factor of {ratio:.1f}. "
                "Markers' values are in mm."
            )
        if film.ignored:
            yield f"{film.name} has regions that were not assessed."
        if missing := unrecorded(film.quality):
            yield f"Not recorded for {film.name}: {', '.join(missing)}."


def _scale_ratio(film: FilmRecord) -> float:
    if len(film.markers) < 2 or not film.mm_per_px:
        return 1
    first, second = film.markers
    by_scale = math.dist((first.x, first.y), (second.x, second.y)) * film.mm_per_px
    by_values = abs(first.mm - second.mm)
    return max(by_scale / by_values, by_values / by_scale)
