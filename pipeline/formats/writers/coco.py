"""COCO annotation files."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pipeline.formats.dataset import DETAILS
from pipeline.formats.exported import ExportedClass, ExportedFilm


def coco_files(
    classes: Sequence[ExportedClass], films: Sequence[ExportedFilm]
) -> Iterator[tuple[str, bytes]]:
    """Every id starts at 1, since pycocotools takes an id of 0 for no match."""
    annotations = [
        {"image_id": number, **annotation}
        for number, film in enumerate(films, 1)
        for annotation in _annotations(film, len(classes))
    ]
    content = {
        "info": {"description": "Exported by weldweb"},
        "licenses": [],
        "categories": [{"id": number, **vars(each)} for number, each in enumerate(classes, 1)],
        "images": [
            {"id": number, "file_name": film.file_name, "width": film.width, "height": film.height}
            | {name: film.details.get(name) for name in DETAILS}
            for number, film in enumerate(films, 1)
        ],
        "annotations": [{"id": id, **each} for id, each in enumerate(annotations, 1)],
    }
    yield "annotations.json", json.dumps(content).encode()


def _annotations(film: ExportedFilm, class_count: int) -> Iterator[dict[str, Any]]:
    """An ignored region is a crowd of every class, which COCO's scoring ignores as ours does."""
    for index, (box, class_index) in enumerate(film.labels):
        flags = {"attributes": {"uncertain": True}} if index in film.uncertain else {}
        yield {"category_id": class_index + 1, "bbox": box, "area": box.area, "iscrowd": 0, **flags}
    for box in film.ignored:
        for id in range(1, class_count + 1):
            yield {"category_id": id, "bbox": box, "area": box.area, "iscrowd": 1, "ignore": 1}
