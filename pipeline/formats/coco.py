"""COCO annotation files."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, FailFast, Field, FiniteFloat

from pipeline.errors import InputError
from pipeline.formats.exported import ExportedFilm
from pipeline.formats.json_files import read_json
from pipeline.formats.sources import SourceFile

Id = Annotated[int | str, Field(union_mode="left_to_right")]
Extent = Annotated[FiniteFloat, Field(ge=0)]
CocoBox = tuple[FiniteFloat, FiniteFloat, Extent, Extent]


class CocoImage(BaseModel):
    id: Id
    file_name: str = ""


class CocoCategory(BaseModel):
    id: Id
    name: str


class CocoAnnotation(BaseModel):
    image_id: Id
    category_id: Id
    bbox: CocoBox
    iscrowd: bool = False


class CocoFile(BaseModel):
    images: Annotated[list[CocoImage], FailFast()]
    categories: Annotated[list[CocoCategory], FailFast()]
    annotations: Annotated[list[CocoAnnotation], FailFast()]


def read_coco_file(file: SourceFile) -> CocoFile:
    """The file, once every id in it is known to mean one thing."""
    coco = read_json(file, CocoFile, "a COCO annotation file")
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


def coco_content(class_names: Sequence[str], films: Sequence[ExportedFilm]) -> dict[str, Any]:
    """Every id starts at 1, since pycocotools takes an id of 0 for no match."""
    labels = [(number, label) for number, film in enumerate(films, 1) for label in film.labels]
    return {
        "info": {"description": "Exported by weldweb"},
        "licenses": [],
        "categories": [{"id": number, "name": name} for number, name in enumerate(class_names, 1)],
        "images": [
            {
                "id": number,
                "file_name": film.file_name,
                "width": film.width,
                "height": film.height,
                "weld": film.weld,
                "split": film.split,
            }
            for number, film in enumerate(films, 1)
        ],
        "annotations": [
            {
                "id": number,
                "image_id": image_id,
                "category_id": label.class_index + 1,
                "bbox": list(label.box),
                "area": label.box.area,
                "iscrowd": 0,
            }
            for number, (image_id, label) in enumerate(labels, 1)
        ],
    }
