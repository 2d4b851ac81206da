"""COCO annotation files."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, FailFast, Field, FiniteFloat

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import (
    IGNORED,
    SPLIT_NAMES,
    ClassDetails,
    Entry,
    FilmLabels,
    Note,
    Shape,
    Sheet,
)
from pipeline.formats.film_lists import read_details
from pipeline.formats.json_files import shaped
from pipeline.formats.numbers import NumberReader
from pipeline.formats.outlines import around_line, around_rotated
from pipeline.formats.sources import fold, storable

Id = Annotated[int | str, Field(union_mode="left_to_right")]
Extent = Annotated[FiniteFloat, Field(ge=0)]
CocoBox = tuple[FiniteFloat, FiniteFloat, Extent, Extent]


class CocoImage(BaseModel, extra="allow"):
    id: Id
    file_name: str = ""
    width: FiniteFloat | None = None
    height: FiniteFloat | None = None


class CocoCategory(BaseModel, coerce_numbers_to_str=True):
    id: Id
    name: str
    supercategory: str | None = None
    polarity: str | None = None
    iso_number: str | None = None


class OnImage(BaseModel):
    image_id: Id


class Attributes(BaseModel):
    rotation: FiniteFloat = 0
    uncertain: bool = False


class CocoAnnotation(BaseModel):
    category_id: Id
    bbox: Annotated[CocoBox | None, BeforeValidator(lambda written: written or None)] = None
    segmentation: Any = None
    ignore: bool = False
    attributes: Attributes | list[Any] | None = None


class CocoFile(BaseModel):
    images: Annotated[list[CocoImage], FailFast()]
    categories: Annotated[list[CocoCategory], FailFast()]
    annotations: list[Any]


def read_coco(path: PurePosixPath, content: Any) -> Sheet | None:
    if not isinstance(content, dict) or not {"images", "annotations"} & content.keys():
        return None
    coco = shaped(content, CocoFile)
    names = {category.id: category.name for category in coco.categories}
    sheet = Sheet(path, "COCO")
    entries = {image.id: _entry(sheet, image) for image in coco.images}
    if len(entries) < len(coco.images) or len(names) < len(coco.categories):
        raise InputError("Two images or two categories have the same id.")
    for index, written in enumerate(coco.annotations):
        place = f"annotations[{index}]"
        entry = entries.get(image_id := shaped(written, OnImage, place).image_id)
        if entry is None:
            raise InputError(f"{place} is on the image {image_id}, which the file doesn't list.")
        try:
            assert entry.labels
            shape = _shape(shaped(written, CocoAnnotation, place), names, place)
            # An ignored region is written once for each class.
            if shape.class_name != IGNORED or entry.labels.shapes[-1:] != [shape]:
                entry.labels.shapes.append(shape)
        except InputError as error:
            entry.fault = entry.fault or error
    sheet.entries = list(entries.values())
    sheet.classes = _classes(coco.categories, sheet.entries)
    return sheet


def _entry(sheet: Sheet, image: CocoImage) -> Entry:
    size = (image.width, image.height) if image.width and image.height else None
    entry = Entry(image.file_name, labels=FilmLabels(sheet.source, [], drawn_on_px=size))
    cells = {key: str(value) for key, value in (image.model_extra or {}).items() if value}
    entry.details, faults = read_details(cells, NumberReader([]))
    sheet.problems += [Note(sheet.source, f"{image.file_name}: {fault}") for fault in faults]
    # As in instances_train2017.json.
    words = re.findall("[a-z]+", fold(sheet.source.stem))
    if len(splits := {SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES}) == 1:
        entry.details.setdefault("split", splits.pop())
    return entry


def _shape(annotation: CocoAnnotation, names: dict[Id, str], place: str) -> Shape:
    if annotation.category_id not in names:
        raise InputError(f"{place} has the unknown category {annotation.category_id}.")
    if annotation.bbox:
        given = annotation.attributes
        attributes = given if isinstance(given, Attributes) else Attributes()
        return Shape(
            IGNORED if annotation.ignore else names[annotation.category_id],
            around_rotated(Box(*annotation.bbox), attributes.rotation),
            from_outline=bool(attributes.rotation or annotation.segmentation),
            uncertain=attributes.uncertain,
        )
    if not annotation.segmentation or isinstance(annotation.segmentation, dict):
        raise InputError(f"{place} has neither a bbox nor a polygon.")
    rings = shaped(annotation.segmentation, list[list[FiniteFloat]], f"{place}.segmentation")
    points = [ring[at : at + 2] for ring in rings for at in range(0, len(ring), 2)]
    return Shape(names[annotation.category_id], around_line(points), from_outline=True)


def _classes(categories: list[CocoCategory], entries: list[Entry]) -> dict[str, ClassDetails]:
    used = {shape.class_name for entry in entries if entry.labels for shape in entry.labels.shapes}
    # Roboflow lists the project itself, as the parent of the real classes.
    parents = {each.supercategory for each in categories if each.supercategory != each.name}
    classes: dict[str, ClassDetails] = {}
    for category in sorted(categories, key=lambda each: each.id if type(each.id) is int else 0):
        if category.name in used or category.name not in parents:
            details = classes[category.name] = ClassDetails()
            if category.polarity in ("black", "white"):
                details["polarity"] = category.polarity
            if category.iso_number:
                details["iso_number"] = storable(category.iso_number[:10])
    return classes
