"""Pascal VOC: an XML file for each picture. Coordinates are pixel edges, as tools write them."""

import math
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, SubElement

from pipeline.boxes import Box
from pipeline.formats.class_names import class_list_content
from pipeline.formats.dataset import IGNORED, FilmLabels, LineError, Shape, Sheet
from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.film_lists import film_list_content
from pipeline.formats.finder import entry_of_own_file
from pipeline.formats.outlines import around_rotated
from pipeline.formats.xml_files import line_of, numbers_in, text_in, xml_content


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


def voc_picture_path(film: ExportedFilm) -> str:
    return f"JPEGImages/{film.file_name}"


def voc_files(
    classes: Sequence[ExportedClass], films: Sequence[ExportedFilm]
) -> Iterator[tuple[str, bytes]]:
    stems_of: dict[str, str] = {}
    for film in films:
        root = _fill(Element("annotation"), folder="JPEGImages", filename=film.file_name)
        _fill(SubElement(root, "size"), width=film.width, height=film.height, depth=1)
        for name, box, *_, uncertain in film.shapes(classes):
            # Other readers pass over an element that they don't know.
            node = SubElement(root, "ignore" if name == IGNORED else "object")
            _fill(node, name=name, difficult=int(uncertain))
            _fill(
                SubElement(node, "bndbox"), xmin=box.x, ymin=box.y, xmax=box.right, ymax=box.bottom
            )
        yield f"Annotations/{film.stem}.xml", xml_content(root)
        if split := film.details.get("split"):
            stems_of[split] = f"{stems_of.get(split, '')}{film.stem}\n"
    for name, stems in stems_of.items():
        yield f"ImageSets/Main/{name}.txt", stems.encode()
    yield "classes.txt", class_list_content(each.name for each in classes)
    yield "welds.csv", film_list_content(films)


def _fill(parent: Element, **children: object) -> Element:
    for name, value in children.items():
        # Many readers of VOC take whole numbers only.
        is_whole = isinstance(value, float) and value.is_integer()
        SubElement(parent, name).text = f"{value:.0f}" if is_whole else str(value)
    return parent
