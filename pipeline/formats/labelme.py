"""LabelMe: a JSON file for each picture."""

import math
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, FailFast, Field, FiniteFloat

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import FilmLabels, Shape, Sheet
from pipeline.formats.finder import entry_of_own_file
from pipeline.formats.json_files import shaped
from pipeline.formats.outlines import around_ellipse, around_line


class LabelMeShape(BaseModel, coerce_numbers_to_str=True):
    label: str
    points: Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(min_length=1)]
    shape_type: str | None = None


class LabelMeFile(BaseModel):
    shapes: Annotated[list[LabelMeShape], FailFast()]
    image_path: str | None = Field(None, alias="imagePath")
    width: FiniteFloat | None = Field(None, alias="imageWidth")
    height: FiniteFloat | None = Field(None, alias="imageHeight")


def read_labelme(path: PurePosixPath, content: Any) -> Sheet | None:
    if not isinstance(content, dict) or "shapes" not in content:
        return None
    file = shaped(content, LabelMeFile)
    size = (file.width, file.height) if file.width and file.height else None
    labels = FilmLabels(path, [_shape(shape) for shape in file.shapes], drawn_on_px=size)
    return Sheet(path, "LabelMe", [entry_of_own_file(labels, file.image_path or "")])


def _shape(shape: LabelMeShape) -> Shape:
    kind, points = (shape.shape_type or "polygon").lower(), shape.points
    if kind in ("point", "points"):
        return Shape(shape.label, Box(*points[0], 0, 0))
    if kind == "circle":
        if len(points) != 2:
            raise InputError("A circle needs two points.")
        radius = math.dist(*points)
        return Shape(shape.label, around_ellipse(*points[0], radius, radius), from_outline=True)
    if kind == "rectangle":
        return Shape(shape.label, Box.around(points))
    return Shape(shape.label, around_line(points), from_outline=True)
