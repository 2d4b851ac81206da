"""CVAT for images 1.1: one XML file for a whole task or project."""

from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.attributes import unused_in, with_attributes
from pipeline.formats.dataset import (
    SPLIT_NAMES,
    Entry,
    FilmLabels,
    LineError,
    Shape,
    Sheet,
)
from pipeline.formats.outlines import around_ellipse, around_line, around_rotated
from pipeline.formats.pacing import paced
from pipeline.formats.xml_files import fields_of, line_of, numbers_in, text_in
from pipeline.text import fold

IMAGE_FIELDS = {"id", "name", "width", "height", "task_id", "job_id"}
SHAPE_FIELDS = {
    *("label", "attribute", "source", "z_order", "rotation", "points", "rle"),
    *("xtl", "ytl", "xbr", "ybr", "cx", "cy", "rx", "ry", "left", "top", "width", "height"),
}


def read_cvat(path: PurePosixPath, root: Element) -> Sheet | None:
    if root.tag != "annotations":
        return None
    if root.find("track") is not None:
        raise InputError("It holds video tracks. Export the task as `CVAT for images`.")
    sheet = Sheet(path, "CVAT")
    for label in root.iterfind("meta/*/labels/label"):
        if text_in(label, "type") != "tag":
            sheet.classes[text_in(label, "name")] = {}
    for image in paced(root.iterfind("image")):
        subset = text_in(image, "subset")
        entry = Entry(text_in(image, "name"), line_of(image), folder_hint=subset)
        sheet.entries.append(entry)
        if split := SPLIT_NAMES.get(fold(subset)):
            entry.details["split"] = split
        sheet.unused |= unused_in(image.attrib, {*IMAGE_FIELDS, "subset" if split else ""})
        entry.remarks = [text_in(tag, "label") for tag in image.iterfind("tag")]
        sheet.unused |= {f"the tag {remark!r}" for remark in entry.remarks}
        try:
            width, height = numbers_in(image, "width", "height", default=0)
            shapes = [_shape(node, sheet.unused) for node in image if node.tag != "tag"]
            size = (width, height) if width and height else None
            entry.labels = FilmLabels(path, shapes, drawn_on_px=size)
        except InputError as error:
            entry.fault = error
    return sheet


def _shape(node: Element, unused: set[str]) -> Shape:
    (degrees,) = numbers_in(node, "rotation", default=0)
    match node.tag:
        case "box":
            upright = Box.from_corners(*numbers_in(node, "xtl", "ytl", "xbr", "ybr"))
            box = around_rotated(upright, degrees)
        case "ellipse":
            x, y, radius_x, radius_y = numbers_in(node, "cx", "cy", "rx", "ry")
            box = around_ellipse(x, y, radius_x, radius_y, degrees)
        case "mask":
            box = Box(*numbers_in(node, "left", "top", "width", "height"))
        case "polygon" | "polyline":
            box = _around_points(node)
        case "points":
            box = Box(0, 0, 0, 0)
        case _:
            raise LineError(line_of(node), f"A <{node.tag}> can't be made into a box.")
    shape = Shape(text_in(node, "label"), box, line_of(node), node.tag != "box" or bool(degrees))
    attributes = {each.get("name", ""): each.text or "" for each in node.iterfind("attribute")}
    return with_attributes(shape, fields_of(node, *SHAPE_FIELDS) | attributes, unused)


def _around_points(node: Element) -> Box:
    pairs = [pair.split(",") for pair in text_in(node, "points").split(";")]
    try:
        return around_line([[float(number) for number in pair] for pair in pairs])
    except (ValueError, InputError) as error:
        raise LineError(line_of(node), "Its points must be written as x,y;x,y.") from error
