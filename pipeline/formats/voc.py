"""Pascal VOC: an XML file for each picture. Coordinates are pixel edges, as tools write them."""

import math
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from pipeline.boxes import Box
from pipeline.formats.dataset import FilmLabels, LineError, Shape, Sheet
from pipeline.formats.finder import entry_of_own_file
from pipeline.formats.outlines import around_rotated
from pipeline.formats.xml_files import line_of, numbers_in, text_in


def read_voc(path: PurePosixPath, root: Element) -> Sheet | None:
    if root.tag != "annotation":
        return None
    size = root.find("size")
    width, height = (0, 0) if size is None else numbers_in(size, "width", "height", default=0)
    shapes = [
        _shape(node)._replace(uncertain=text_in(node, "difficult") == "1")
        for node in (*root.iter("object"), *root.iter("ignore"))
    ]
    labels = FilmLabels(path, shapes, drawn_on_px=(width, height) if width and height else None)
    return Sheet(path, "Pascal VOC", [entry_of_own_file(labels, text_in(root, "filename"))])


def _shape(node: Element) -> Shape:
    name, line = text_in(node, "name"), line_of(node)
    if (upright := node.find("bndbox")) is not None:
        box = Box.from_corners(*numbers_in(upright, "xmin", "ymin", "xmax", "ymax"))
        return Shape(name, box, line, from_outline=node.find("polygon") is not None)
    if (rotated := node.find("robndbox")) is not None:
        *sides, radians = numbers_in(rotated, "cx", "cy", "w", "h", "angle")
        box = around_rotated(Box.from_centre(*sides), math.degrees(radians))
        return Shape(name, box, line, from_outline=True)
    raise LineError(line, "The <object> has no <bndbox>.")
