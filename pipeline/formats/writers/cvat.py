"""CVAT for images 1.1."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from pipeline.formats.dataset import IGNORED
from pipeline.formats.exported import ExportedClass, ExportedFilm
from pipeline.formats.writers.lists import class_details_file, film_list_content
from pipeline.formats.xml_files import xml_content

UNCERTAIN_ATTRIBUTE = {
    "name": "uncertain",
    "mutable": "False",
    "input_type": "checkbox",
    "default_value": "false",
    "values": "false",
}


def cvat_picture_path(film: ExportedFilm) -> str:
    return f"images/{film.file_name}"


def cvat_files(
    classes: Sequence[ExportedClass], films: Sequence[ExportedFilm]
) -> Iterator[tuple[str, bytes]]:
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    task = SubElement(SubElement(root, "meta"), "task")
    SubElement(task, "size").text = str(len(films))
    SubElement(task, "mode").text = "annotation"
    labels = SubElement(task, "labels")
    for name in [each.name for each in classes] + [IGNORED] * any(film.ignored for film in films):
        label = SubElement(labels, "label")
        SubElement(label, "name").text = name
        attribute = SubElement(SubElement(label, "attributes"), "attribute")
        for key, value in UNCERTAIN_ATTRIBUTE.items():
            SubElement(attribute, key).text = value
    for number, film in enumerate(films):
        size = {"width": str(film.width), "height": str(film.height)}
        image = SubElement(root, "image", {"id": str(number), "name": film.file_name, **size})
        for name, box, *_, uncertain in film.shapes(classes):
            corners = {"xtl": box.x, "ytl": box.y, "xbr": box.right, "ybr": box.bottom}
            fixed = {"label": name, "occluded": "0", "z_order": "0"}
            node = SubElement(image, "box", fixed | {key: str(at) for key, at in corners.items()})
            SubElement(node, "attribute", name="uncertain").text = str(uncertain).lower()
    yield "annotations.xml", xml_content(root)
    yield class_details_file(classes)
    yield "welds.csv", film_list_content(films)
