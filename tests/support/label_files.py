"""Label files for a picture of 200 × 100 px, as each tool writes them."""

import json

import numpy as np

from pipeline.formats import read_dataset
from tests.support.films import noise_png, sources

PNG = noise_png(0)


def voc(*objects, name="a.png"):
    size = "<size><width>200</width><height>100</height></size>"
    return "\n".join([f"<annotation><filename>{name}</filename>{size}", *objects, "</annotation>"])


def voc_object(name, *corners):
    sides = zip(("xmin", "ymin", "xmax", "ymax"), corners, strict=True)
    box = "".join(f"<{side}>{value}</{side}>" for side, value in sides)
    return f"<object><name>{name}</name><bndbox>{box}</bndbox></object>"


def cvat(*shapes):
    image = '<image id="0" name="task/a.png" width="200" height="100">'
    return "\n".join([f"<annotations>{image}", *shapes, "</image></annotations>"])


def coco(*annotations, images=("a.png",)):
    return json.dumps(
        {
            "images": [{"id": id, "file_name": name} for id, name in enumerate(images)],
            "categories": [
                {"id": 0, "name": "welds", "supercategory": "none"},
                {"id": 2, "name": "pore", "supercategory": "welds"},
                {"id": 1, "name": "crack", "supercategory": "welds"},
            ],
            "annotations": [{"image_id": 0} | annotation for annotation in annotations],
        }
    )


def labelme(*shapes):
    shapes = [
        {"label": name, "shape_type": kind, "points": points} for name, kind, points in shapes
    ]
    return json.dumps({"imagePath": "..\\films\\a.png", "shapes": shapes})


SIZE = {"original_width": 200, "original_height": 100}
CRACK_PERCENT = {"x": 10, "y": 10, "width": 20, "height": 30, "rectanglelabels": ["crack"]}
PORE_PERCENT = {"x": 52.5, "y": 55, "radiusX": 2.5, "radiusY": 5, "ellipselabels": ["pore"]}


def label_studio(*values, **annotation):
    result = [SIZE | {"value": value} for value in values]
    data = {"image": "/data/upload/3/0a1b2c3d-a.png"}
    return json.dumps([{"data": data, "annotations": [{"result": result} | annotation]}])


def mask(x, y, width, height, level=255):
    pixels = np.zeros((100, 200), np.uint8)
    pixels[y : y + height, x : x + width] = level
    return pixels


def read(files, **options):
    return read_dataset(sources(files), **options)


def boxes_in(dataset):
    """For each labelled picture, its classes and boxes in px."""
    return {
        str(path): [
            (shape.class_name, *(round(side, 3) for side in shape.box.scaled(*factors)))
            for factors in [(200, 100) if labels.are_fractions else (1, 1)]
            for shape in labels.shapes
        ]
        for path, labels in dataset.labels.items()
    }


def details_in(dataset, key):
    return {str(path): own[key] for path, own in dataset.details.items() if key in own}


def said(notes):
    return "\n".join(f"{note.place}: {note.message}" for note in notes)
