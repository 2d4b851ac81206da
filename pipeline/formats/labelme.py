"""LabelMe: a JSON file for each picture."""

import math
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, FailFast, Field, FiniteFloat

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.attributes import says_something, unused_in, with_attributes
from pipeline.formats.dataset import Entry, FilmLabels, Shape, Sheet
from pipeline.formats.json_files import shaped
from pipeline.formats.outlines import around_ellipse, around_line
from pipeline.formats.pacing import paced
from pipeline.formats.places import words_of

BACKGROUND = "_background_"
OUTLINES = {"polygon", "line", "linestrip", "mask", "rotation", "oriented_rectangle"}


class LabelMeShape(BaseModel, extra="allow", coerce_numbers_to_str=True):
    label: str
    points: Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(min_length=1)]
    shape_type: str | None = None
    flags: dict[str, Any] | None = None


class LabelMeFile(BaseModel, extra="allow"):
    shapes: Annotated[list[LabelMeShape], FailFast()]
    flags: dict[str, Any] | None = None
    image_path: str | None = Field(None, alias="imagePath")
    width: FiniteFloat | None = Field(None, alias="imageWidth")
    height: FiniteFloat | None = Field(None, alias="imageHeight")


def read_labelme(path: PurePosixPath, content: Any) -> Sheet | None:
    if not isinstance(content, dict) or "shapes" not in content:
        return None
    file = shaped(content, LabelMeFile)
    size = (file.width, file.height) if file.width and file.height else None
    unused = unused_in(file.model_extra or {}, {"version"})
    shapes = [
        with_attributes(_shape(each), (each.model_extra or {}) | (each.flags or {}), unused)
        for each in paced(file.shapes)
        if each.label != BACKGROUND
    ]
    if len(shapes) < len(file.shapes):
        unused.add(f"the shapes called {BACKGROUND}")
    entry = Entry.of_own_file(FilmLabels(path, shapes, drawn_on_px=size), file.image_path or "")
    entry.remarks = [name for name, is_set in (file.flags or {}).items() if says_something(is_set)]
    unused |= {f"the flag {remark!r}" for remark in entry.remarks}
    return Sheet(path, "LabelMe", [entry], unused=unused)


def _shape(shape: LabelMeShape) -> Shape:
    kind, points = "_".join(words_of(shape.shape_type or "polygon")), shape.points
    if kind in ("point", "points"):
        return Shape(shape.label, Box(*points[0], 0, 0))
    if kind == "circle":
        if len(points) != 2:
            raise InputError("A circle needs two points.")
        radius = math.dist(*points)
        return Shape(shape.label, around_ellipse(*points[0], radius, radius), from_outline=True)
    if kind == "rectangle":
        return Shape(shape.label, Box.around(points))
    if kind not in OUTLINES:
        raise InputError(f"A shape of the type {kind[:40]!r} can't be made into a box.")
    return Shape(shape.label, around_line(points), from_outline=True)
