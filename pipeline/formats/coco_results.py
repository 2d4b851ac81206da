"""COCO results lists, and the annotation files that they are scored against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, FailFast, FiniteFloat, RootModel

from pipeline.boxes import Box, Detection, Label
from pipeline.errors import InputError
from pipeline.formats.coco import CocoBox, CocoCategory, CocoImage, Id
from pipeline.formats.finder import PictureFinder
from pipeline.formats.json_files import read_json_as
from pipeline.formats.sources import SourceFile, clean_path
from pipeline.metrics import ScoredFilm


class TrueBox(BaseModel):
    image_id: Id
    category_id: Id
    bbox: CocoBox
    iscrowd: bool = False


class Truth(BaseModel):
    images: Annotated[list[CocoImage], FailFast()]
    categories: Annotated[list[CocoCategory], FailFast()]
    annotations: Annotated[list[TrueBox], FailFast()]


class CocoResult(BaseModel):
    bbox: CocoBox
    score: FiniteFloat
    image_id: Id | None = None
    category_id: Id | None = None
    file_name: str | None = None
    category: str | None = None


class CocoResults(RootModel[Annotated[list[CocoResult], FailFast()]]):
    pass


def read_truth(file: SourceFile) -> Truth:
    """Stricter than an import: a label left out here would change the score."""
    coco = read_json_as(file, Truth, "a COCO annotation file")
    image_ids = Counter(image.id for image in coco.images)
    category_ids = Counter(category.id for category in coco.categories)
    names = Counter(category.name for category in coco.categories)
    for what, counts in (("image id", image_ids), ("category id", category_ids), ("name", names)):
        for value, count in counts.items():
            if count > 1:
                raise InputError(f"The {what} {value!r} is used {count} times.")
    for index, annotation in enumerate(coco.annotations):
        if annotation.image_id not in image_ids:
            raise InputError(f"annotations[{index}] has the unknown image {annotation.image_id}.")
        if annotation.category_id not in category_ids:
            raise InputError(
                f"annotations[{index}] has the unknown category {annotation.category_id}."
            )
    return coco


def read_results(file: SourceFile) -> list[CocoResult]:
    return read_json_as(file, CocoResults, "a COCO results list").root


def results_content(
    class_names: Sequence[str], films: Iterable[tuple[str, Sequence[Detection]]]
) -> list[dict[str, Any]]:
    return [
        {
            "image_id": number,
            "file_name": file_name,
            "category_id": detection.class_index + 1,
            "category": class_names[detection.class_index],
            "bbox": list(detection.box),
            "score": detection.score,
        }
        for number, (file_name, detections) in enumerate(films, 1)
        for detection in detections
    ]


def pair_with_truth(
    truth: Truth, results: Sequence[CocoResult], called: str = "the truth"
) -> list[ScoredFilm]:
    """Names win over ids, which two tools seldom number alike."""
    # pycocotools breaks ties between scores by image id.
    image_ids = sorted((image.id for image in truth.images), key=lambda id: (type(id) is str, id))
    labels: dict[Id, list[Label]] = {id: [] for id in image_ids}
    ignored: dict[Id, list[Label]] = {id: [] for id in image_ids}
    detections: dict[Id | None, list[Detection]] = {id: [] for id in image_ids}
    index_by_id: dict[Id | None, int] = {c.id: index for index, c in enumerate(truth.categories)}
    index_by_name = {category.name: index for index, category in enumerate(truth.categories)}
    for annotation in truth.annotations:
        label = Label(Box(*annotation.bbox), index_by_id[annotation.category_id])
        (ignored if annotation.iscrowd else labels)[annotation.image_id].append(label)

    named = [(clean_path(image.file_name), image.id) for image in truth.images if image.file_name]
    id_by_path = dict(named)
    find = cache(PictureFinder(id_by_path).find)
    for number, result in enumerate(results):
        image_id = result.image_id
        if result.file_name and 0 < len(id_by_path) == len(named):
            path = find(result.file_name)
            image_id = id_by_path[path] if path else None
        if image_id not in detections:
            image = result.file_name or result.image_id
            raise InputError(f"Entry {number} is on the image {image!r}, which {called} lacks.")
        class_index = (
            index_by_name.get(result.category)
            if result.category
            else index_by_id.get(result.category_id)
        )
        if class_index is None:
            category = result.category or result.category_id
            raise InputError(f"Entry {number} has the category {category!r}, which {called} lacks.")
        detections[image_id].append(Detection(Box(*result.bbox), class_index, result.score))
    return [ScoredFilm(labels[id], detections[id], ignored[id]) for id in image_ids]
