"""Puts imported labels on films. Those already there are replaced only on request."""

import math
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from django.db import transaction

from annotations.labels.merging import LabelClashError
from annotations.labels.saving import (
    box_of,
    lock_film,
    revision_of,
    save_labels,
    stored_box,
)
from annotations.models import Film, LabelRevision, StoredBox
from annotations.transfer.importing.results import Options, Outcome, Result
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats import FilmLabels, Note
from pipeline.formats.agreement import agreed
from pipeline.formats.collecting import LEFT_OUT
from pipeline.formats.dataset import LineError

# Six decimals of a film's width can be this far out, and no reader is more exact.
ROUNDING_PX = 0.05
SAME_PROPORTIONS = 0.01


class LabelImporter:
    def __init__(self, class_ids: Mapping[str, int | None], options: Options) -> None:
        self._class_ids = class_ids
        self._options = options
        self._offers: dict[str, list[tuple[Film, FilmLabels]]] = defaultdict(list)
        self._doubtful: set[str] = set()

    def offer(self, film: Film, labels: FilmLabels) -> None:
        """They wait for `save_all`, as the same picture may yet come again with other labels."""
        self._offers[film.pixel_sha256].append((film, labels))

    def doubt(self, film: Film) -> None:
        self._doubtful.add(film.pixel_sha256)

    def save_all(self, report_progress: Callable[[], None]) -> Iterator[Result]:
        for offers in self._offers.values():
            report_progress()
            film, labels = offers[0]
            try:
                labels = self._agreed(film, [each for _, each in offers])
                boxes, remarks = self._place(film, labels)
                result = self._save(film, labels, boxes)
            except InputError as error:
                yield Result(Outcome.PROBLEM, Note.of(labels.source, error, LEFT_OUT), film)
                continue
            yield result
            if result.outcome == Outcome.LABELLED:
                yield from remarks

    def _agreed(self, film: Film, readings: list[FilmLabels]) -> FilmLabels:
        try:
            if film.pixel_sha256 in self._doubtful:
                raise InputError("The other one's labels could not be imported.")
            return agreed(readings, lambda: (film.width, film.height))
        except InputError as error:
            raise InputError(f"The same picture came twice, as {film.name}. {error}") from error

    def _place(self, film: Film, labels: FilmLabels) -> tuple[list[StoredBox], list[Result]]:
        factors = _scale_factors(film, labels)
        boxes, remarks = [], []
        seen = set()
        for shape in labels.shapes:
            box, remark = shape.box.scaled(*factors), ""
            inside = box.clipped(Box(0, 0, film.width, film.height))
            if shape.class_name not in self._class_ids:
                continue
            if not all(map(math.isfinite, box)) or box.width < 0 or box.height < 0:
                raise LineError(shape.line, "A box has an impossible size.")
            if not box.area:
                raise LineError(shape.line, f"A {shape.class_name} on {film.name} is only a point.")
            if box[2:] == (film.width, film.height) and (box.x or box.y):
                raise LineError(shape.line, "A box has the picture's size in place of its own.")
            if inside is None:
                raise LineError(shape.line, f"A box lies outside {film.name}.")
            if (shape.class_name, box) in seen:
                remark = f"A repeated box on {film.name} was left out."
            else:
                seen.add((shape.class_name, box))
                class_id = self._class_ids[shape.class_name]
                boxes.append(stored_box(uuid.uuid4().hex[:12], class_id, inside, shape.uncertain))
                if max(abs(a - b) for a, b in zip(inside, box, strict=True)) > ROUNDING_PX:
                    remark = f"A box was clipped to {film.name}."
            if remark:
                remarks.append(
                    Result(Outcome.ADJUSTED, Note(labels.source, remark, shape.line), film)
                )
        return boxes, remarks

    def _save(self, film: Film, labels: FilmLabels, boxes: list[StoredBox]) -> Result:
        def result(outcome: Outcome, message: str, revision: int | None = None) -> Result:
            return Result(outcome, Note(labels.source, message), film, revision)

        if film.pk:
            film.refresh_from_db()
        current = revision_of(film, film.revision)
        present = current.boxes
        message = f"{film.name}: {_counted(boxes)}{_conversions(film, labels)}"
        if present or current.is_read:
            if _same_labels(present, boxes):
                return result(Outcome.SKIPPED, f"{film.name} has these labels already.")
            if not self._options.replace:
                both = f"{_counted(present)}; the import has {_counted(boxes)}"
                return result(Outcome.CLASH, f"{film.name} keeps its own labels ({both}).")
            message += f", replacing {_counted(present)}"
        if self._options.is_preview:
            return result(Outcome.LABELLED, f"{message}.")
        saved = save_labels(
            film,
            base_revision=current.number,
            boxes=boxes,
            is_read=True,
            author_id=self._options.author_id,
            source=LabelRevision.Source.IMPORT,
        )
        return result(Outcome.LABELLED, f"{message}.", saved.number)


@transaction.atomic
def undo_imported_labels(film: Film, number: int, author_id: int | None) -> bool:
    """Takes back what revision `number` changed. False if someone has since edited those boxes."""
    lock_film(film)
    before, imported, current = (revision_of(film, n) for n in (number - 1, number, film.revision))
    ids = [{box["id"] for box in revision.boxes} for revision in (imported, current)]
    if any(ids) and not set.intersection(*ids):
        # Other labels have taken their place, and the earlier ones would lie on top of those.
        return False
    try:
        save_labels(
            film,
            base_revision=number,
            boxes=before.boxes,
            is_read=before.is_read,
            author_id=author_id,
            source=LabelRevision.Source.RESTORE,
        )
    except LabelClashError:
        return False
    return True


def _scale_factors(film: Film, labels: FilmLabels) -> tuple[float, float]:
    if labels.are_fractions:
        return film.width, film.height
    width, height = labels.drawn_on_px or (film.width, film.height)
    across, down = film.width / width, film.height / height
    if across <= 0 or not math.isclose(across, down, rel_tol=SAME_PROPORTIONS):
        raise InputError(
            f"The labels were drawn on a picture of {width:g} × {height:g} px, "
            f"but {film.name} is {film.width} × {film.height}."
        )
    return across, down


def _counted(boxes: Sequence[StoredBox]) -> str:
    return f"{len(boxes)} box{'es' * (len(boxes) != 1)}" if boxes else "no boxes"


def _conversions(film: Film, labels: FilmLabels) -> str:
    said = ""
    if outlines := sum(shape.from_outline for shape in labels.shapes):
        said += f", {outlines} from polygons or rotated boxes"
    if labels.drawn_on_px and labels.drawn_on_px != (film.width, film.height):
        said += ", scaled from a picture of {:g} × {:g} px".format(*labels.drawn_on_px)
    return said


def _same_labels(present: Sequence[StoredBox], imported: Sequence[StoredBox]) -> bool:
    if len(present) != len(imported):
        return False
    # A file with no flags may be in a format that has none.
    has_flags = any(box["uncertain"] for box in imported)
    rows = [
        [(box["class_id"] or 0, *box_of(box), has_flags and box["uncertain"]) for box in boxes]
        for boxes in (present, imported)
    ]
    # In their own order first, since rounding can change how boxes sort.
    return any(
        np.allclose(one, other, rtol=0, atol=ROUNDING_PX)
        for one, other in (rows, map(sorted, rows))
    )
