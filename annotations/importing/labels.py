"""Puts imported labels on films, without ever replacing those already there."""

import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotations.importing.results import Outcome, Result
from annotations.labels import box_of, revision_of, save_labels, stored_box
from annotations.models import ClassPolarity, DefectClass, Film, LabelRevision, StoredBox
from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats import FilmLabels, Note
from pipeline.formats.dataset import LineError
from pipeline.formats.sources import fold
from pipeline.metrics import measure_contrast

# Six decimals of a film's width can be this far out, and no reader is more exact.
ROUNDING_PX = 0.05
AGREEMENT_FOR_CLASS_POLARITY = 2 / 3


class LabelImporter:
    def __init__(self, classes: Mapping[str, DefectClass], author_id: int | None) -> None:
        """`classes` is keyed by folded name."""
        self._classes = classes
        self._author_id = author_id
        self._unknown = {c.pk for c in classes.values() if c.polarity == ClassPolarity.UNKNOWN}
        self._votes: Counter[tuple[int, ClassPolarity]] = Counter()

    def add(self, film: Film, labels: FilmLabels, pixels: NDArray[Any] | None) -> Iterator[Result]:
        try:
            boxes, remarks = self._place(film, labels)
            message = self._save(film, boxes)
        except InputError as error:
            note = Note.of(labels.source, error, "None of this film's new labels were imported.")
            yield Result(Outcome.PROBLEM, note, film)
            return
        if message is None:
            note = Note(labels.source, f"{film.name} has these labels already.")
            yield Result(Outcome.SKIPPED, note, film)
            return
        if outlines := sum(shape.from_outline for shape in labels.shapes):
            message += f" {outlines} came from polygons or rotated boxes."
        yield Result(Outcome.LABELLED, Note(labels.source, message), film)
        yield from (Result(Outcome.PROBLEM, remark, film) for remark in remarks)
        if pixels is not None:
            self._vote(boxes, pixels)

    def _place(self, film: Film, labels: FilmLabels) -> tuple[list[StoredBox], list[Note]]:
        frame = Box(0, 0, film.width, film.height)
        boxes, remarks = [], []
        seen = set()
        for shape in labels.shapes:
            box = shape.box.scaled(film.width, film.height) if labels.are_fractions else shape.box
            inside = box.clipped(frame)
            if inside is None:
                raise LineError(shape.line, "The box has no area inside the film.")
            if (shape.class_name, box) in seen:
                remarks.append(Note(labels.source, "A repeated box was left out.", shape.line))
                continue
            seen.add((shape.class_name, box))
            if not np.allclose(inside, box, rtol=0, atol=ROUNDING_PX):
                remarks.append(Note(labels.source, "The box was clipped to the film.", shape.line))
            class_id = self._classes[fold(shape.class_name)].pk
            boxes.append(stored_box(uuid.uuid4().hex[:12], class_id, inside))
        return boxes, remarks

    def _save(self, film: Film, boxes: list[StoredBox]) -> str | None:
        """What was done, or None if the film had these very labels."""
        film.refresh_from_db()
        current = revision_of(film, film.revision)
        if current.boxes or current.is_read:
            if _same_labels(current.boxes, boxes):
                return None
            raise InputError(f"{film.name} already has other labels, which were kept.")
        save_labels(
            film,
            base_revision=current.number,
            boxes=boxes,
            is_read=True,
            author_id=self._author_id,
            source=LabelRevision.Source.IMPORT,
        )
        count = f"{len(boxes)} box{'es' * (len(boxes) != 1)}" if boxes else "Read and clean"
        return f"{count}: {film.name}."

    def _vote(self, boxes: Sequence[StoredBox], pixels: NDArray[Any]) -> None:
        for box in boxes:
            contrast = box["class_id"] in self._unknown and measure_contrast(pixels, box_of(box))
            if contrast and contrast.darker_by != contrast.brighter_by:
                is_dark = contrast.darker_by > contrast.brighter_by
                polarity = ClassPolarity.BLACK if is_dark else ClassPolarity.WHITE
                self._votes[box["class_id"], polarity] += 1

    def settle_class_polarities(self) -> None:
        """Gives classes of unknown polarity the one that most of their boxes show."""
        totals: Counter[int] = Counter()
        for (class_id, _), votes in self._votes.items():
            totals[class_id] += votes
        for (class_id, polarity), votes in self._votes.items():
            if votes >= AGREEMENT_FOR_CLASS_POLARITY * totals[class_id]:
                DefectClass.objects.filter(pk=class_id).update(polarity=polarity)


def _same_labels(first: Sequence[StoredBox], second: Sequence[StoredBox]) -> bool:
    one, other = (
        sorted((box["class_id"], *box_of(box)) for box in boxes) for boxes in (first, second)
    )
    return len(one) == len(other) and np.allclose(one, other, rtol=0, atol=ROUNDING_PX)
