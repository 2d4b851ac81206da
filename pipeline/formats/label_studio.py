"""Label Studio's JSON and JSON-MIN exports. Coordinates are percentages of the picture."""

import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from pydantic import BaseModel, FiniteFloat

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.dataset import Entry, FilmLabels, Note, Shape, Sheet
from pipeline.formats.json_files import shaped
from pipeline.formats.outlines import around_ellipse, around_line, around_rotated

UPLOAD_PREFIX = re.compile(r"(?<=/upload/)(\d+/)?[0-9a-f]{8}-")


class Region(BaseModel, extra="allow"):
    original_width: FiniteFloat
    original_height: FiniteFloat
    x: FiniteFloat | None = None
    y: FiniteFloat | None = None
    width: FiniteFloat | None = None
    height: FiniteFloat | None = None
    radiusX: FiniteFloat | None = None  # noqa: N815
    radiusY: FiniteFloat | None = None  # noqa: N815
    rotation: FiniteFloat = 0
    points: list[tuple[FiniteFloat, FiniteFloat]] | None = None


class Result(BaseModel, extra="allow"):
    id: str | int | None = None
    type: str = ""
    value: dict[str, Any] = {}


class Annotation(BaseModel):
    result: list[Result]
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class Task(BaseModel):
    data: dict[str, Any]
    annotations: list[Annotation]


def read_label_studio(path: PurePosixPath, content: Any) -> Sheet | None:
    tasks = content if isinstance(content, list) else [content]
    if not tasks or not all(isinstance(task, dict) for task in tasks):
        return None
    if not any({"data", "annotations"} <= task.keys() or "annotation_id" in task for task in tasks):
        return None
    sheet = Sheet(path, "Label Studio")
    for index, task in enumerate(tasks):
        place = f"[{index}]"
        if "data" in task:
            _read_task(sheet, shaped(task, Task, place), place)
        elif task.get("annotation_id"):
            lists = [value for value in task.values() if isinstance(value, list)]
            regions = [each for value in lists for each in value if isinstance(each, dict)]
            sheet.entries.append(_entry(sheet, _picture_name(task), regions, place))
    return sheet


def _read_task(sheet: Sheet, task: Task, place: str) -> None:
    """A task that nobody finished leaves its film unread. Predictions are never labels."""
    finished = [annotation for annotation in task.annotations if not annotation.was_cancelled]
    if not finished:
        return
    name = _picture_name(task.data)
    chosen = max(finished, key=lambda each: (each.ground_truth, each.updated_at or ""))
    if len(finished) > 1 and not chosen.ground_truth:
        message = f"{name} was annotated {len(finished)} times. Only the latest was taken."
        sheet.adjusted.append(Note(sheet.source, message))
    # A shape and its label may be two results with one id.
    regions: dict[object, dict[str, Any]] = {}
    for index, result in enumerate(chosen.result):
        if {"x", "points", "rle", "original_width"} & {*result.value, *(result.model_extra or {})}:
            region = regions.setdefault(result.id or index, {})
            region |= (result.model_extra or {}) | result.value
    sheet.entries.append(_entry(sheet, name, list(regions.values()), place))


def _picture_name(data: dict[str, Any]) -> str:
    texts = [value for value in (data.get("image"), *data.values()) if isinstance(value, str)]
    address = texts[0] if texts else ""
    # Files from local storage are /data/local-files/?d=PATH, and others may have a signature.
    address = address.partition("?d=")[2] or address.partition("?")[0]
    return UPLOAD_PREFIX.sub("", unquote(address))


def _entry(sheet: Sheet, name: str, written: list[dict[str, Any]], place: str) -> Entry:
    try:
        regions = [shaped(region, Region, place) for region in written]
        size = (regions[0].original_width, regions[0].original_height) if regions else None
        shapes = [_shape(region, place) for region in regions]
    except InputError as error:
        return Entry(name, fault=error)
    return Entry(name, labels=FilmLabels(sheet.source, shapes, drawn_on_px=size))


def _shape(region: Region, place: str) -> Shape:
    extra = region.model_extra or {}
    lists = [value for key, value in extra.items() if key.endswith("labels")]
    names = [str(name) for value in lists if isinstance(value, list) for name in value]
    if len(names) != 1:
        raise InputError(f"{place}: a region has {len(names)} labels, and needs one.")
    across, down = region.original_width / 100, region.original_height / 100
    if region.points:
        box = around_line([(x * across, y * down) for x, y in region.points])
        return Shape(names[0], box, from_outline=True)
    if region.x is None or region.y is None:
        raise InputError(f"{place}: a region has no x and y. Export brush regions as PNG masks.")
    x, y = region.x * across, region.y * down
    if region.radiusX is not None and region.radiusY is not None:
        box = around_ellipse(x, y, region.radiusX * across, region.radiusY * down, region.rotation)
        return Shape(names[0], box, from_outline=True)
    if "keypointlabels" in extra:
        return Shape(names[0], Box(x, y, 0, 0))
    if region.width is None or region.height is None:
        raise InputError(f"{place}: a rectangle has no width and height.")
    upright = Box.from_corners(x, y, x + region.width * across, y + region.height * down)
    box = around_rotated(upright, region.rotation, pivot=(x, y))
    return Shape(names[0], box, from_outline=bool(region.rotation))
