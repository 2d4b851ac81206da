"""Pascal VOC: an XML file for each picture. Coordinates are pixel edges, as tools write them."""

import math
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from pipeline.boxes import Box
from pipeline.errors import InputError
from pipeline.formats.attributes import unused_in, with_attributes
from pipeline.formats.dataset import Entry, FilmLabels, LineError, Shape, Sheet
from pipeline.formats.outlines import around_rotated
from pipeline.formats.pacing import paced
from pipeline.formats.remarks import remarks_in
from pipeline.formats.xml_files import fields_of, line_of, numbers_in, text_in

FILM_FIELDS = {"folder", "filename", "path", "source", "owner", "size", "object", "ignore"}
CORNERS = ("xmin", "ymin", "xmax", "ymax")


def read_voc(path: PurePosixPath, root: Element) -> Sheet | None:
    if root.tag != "annotation":
        return None
    size = root.find("size")
    width, height = (0, 0) if size is None else numbers_in(size, "width", "height", default=0)
    nodes = [*root.iter("object"), *root.iterfind("ignore")]
    # A wrapper such as <objects> is no field of the film.
    wrappers = [child.tag for child in root if child.find(".//object") is not None]
    unused = unused_in(fields := fields_of(root, *FILM_FIELDS, *wrappers))
    if not nodes and root.find(".//bndbox") is not None:
        raise InputError("It has a <bndbox> that is in no <object>.")
    shapes = [_shape(node, unused) for node in paced(nodes)]
    labels = FilmLabels(path, shapes, drawn_on_px=(width, height) if width and height else None)
    entry = Entry.of_own_file(labels, text_in(root, "filename"))
    entry.remarks = remarks_in(fields)
    return Sheet(path, "Pascal VOC", [entry], unused=unused)


def _shape(node: Element, unused: set[str]) -> Shape:
    name, line = text_in(node, "name"), line_of(node)
    attributes = fields_of(node, "name", "bndbox", "robndbox", "polygon", "attributes")
    for each in node.iterfind("attributes/attribute"):
        attributes[text_in(each, "name")] = text_in(each, "value")
    if (upright := node.find("bndbox")) is not None:
        box = Box.from_corners(*numbers_in(upright, *CORNERS))
        shape = Shape(name, box, line, from_outline=node.find("polygon") is not None)
        attributes |= fields_of(upright, *CORNERS)
    elif (rotated := node.find("robndbox")) is not None:
        *sides, radians = numbers_in(rotated, "cx", "cy", "w", "h", "angle")
        box = around_rotated(Box.from_centre(*sides), math.degrees(radians))
        shape = Shape(name, box, line, from_outline=True)
    else:
        raise LineError(line, "The <object> has no <bndbox>.")
    return with_attributes(shape, attributes, unused)
