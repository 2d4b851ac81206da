import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from annotations import exporting
from annotations.labels import box_of, read_revisions
from annotations.pictures import film_pixels
from annotations.projects import create_project
from annotations.snapshots import take_snapshot
from pipeline.formats.writing import WRITERS
from pipeline.pictures import decode_png
from tests.support.films import noise_png, write_files, yolo_dataset
from tests.support.site import box, import_files, save


def export(project, format="coco", picture=exporting.decoded_picture, snapshot=None):
    return dict(exporting.export_files(project, snapshot, format, picture, lambda *_: None))


def test_read_films_are_exported_under_distinct_names(project):
    names = ["a.jpg", "a.png", "décran.png", "unread.png"]
    import_files(project, {name: noise_png(seed) for seed, name in enumerate(names)})
    first, second, clean, _ = project.films.all()
    save(first, [box(first, class_index=1)])
    save(second, [box(second, x=50.5)])
    save(clean, [])

    files = export(project)

    coco = json.loads(files.pop("annotations.json"))
    assert list(files) == ["a.png", "a-2.png", "décran.png"]
    assert [(i["file_name"], i["weld"], i["split"]) for i in coco["images"]] == [
        (name, None, None) for name in files
    ]
    assert [(a["id"], a["image_id"], a["category_id"], a["bbox"]) for a in coco["annotations"]] == [
        (1, 1, 2, [10, 10, 20, 20]),
        (2, 2, 1, [50.5, 10, 20, 20]),
    ]
    assert np.array_equal(decode_png(files["a-2.png"]), decode_png(noise_png(1)))


def contents(project):
    names = dict(project.classes.values_list("pk", "name"))
    return list(names.values()), [
        (
            (r.film.name, r.film.weld, r.film.split, film_pixels(r.film).tobytes()),
            [(names[each["class_id"]], *np.round(box_of(each), 4)) for each in r.boxes],
        )
        for r in read_revisions(project)
    ]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("picture", [exporting.decoded_picture, exporting.original_picture])
def test_a_project_survives_export_and_import(project, format, picture):
    files = yolo_dataset(3, ["porosity", "crack"]) | {"焊缝 1.png": noise_png(0), "焊缝 1.txt": ""}
    import_files(project, files | {"welds.csv": "file,weld\nfilm-0,=W1"}, "inverted")
    take_snapshot(project)
    copy = create_project("copy")
    results = import_files(copy, export(project, format, picture), "auto")
    assert {outcome for outcome, *_ in results} == {"stored", "labelled"}
    assert contents(copy) == contents(project)


def test_a_snapshot_exports_as_it_was(project):
    import_files(project, yolo_dataset(3))
    snapshot = take_snapshot(project)
    before = export(project)
    save(project.films.first(), [])
    assert export(project, snapshot=snapshot) == before != export(project)


def test_boxes_stay_on_their_defects_when_a_jpeg_is_stored_on_its_side(project):
    upright = np.full((40, 80), 200, np.uint8)
    upright[8:16, 56:64] = 0
    exif, jpeg = Image.Exif(), io.BytesIO()
    exif[274] = 6
    Image.fromarray(np.rot90(upright)).save(jpeg, "JPEG", exif=exif)
    files = {"a.jpg": jpeg.getvalue(), "a.txt": "0 .75 .3 .1 .2", "classes.txt": "pore"}
    import_files(project, files)
    exported = export(project)
    (annotation,) = json.loads(exported["annotations.json"])["annotations"]
    x, y, width, height = map(round, annotation["bbox"])
    assert decode_png(exported["a.png"])[y : y + height, x : x + width].max() < 20


OPEN_IN_ULTRALYTICS = """
import json, sys
from ultralytics.data.dataset import YOLODataset
from ultralytics.data import utils
utils.check_font = lambda font: None  # It would download one.
data = utils.check_det_dataset(sys.argv[1], autodownload=False)
sets = [YOLODataset(data[split], data=data, augment=False) for split in ("train", "val", "test")]
boxes = [sum(len(label["cls"]) for label in each.labels) for each in sets]
print(json.dumps([data["names"], boxes, int(sets[0].load_image(0)[0].max())]))
"""


def test_ultralytics_opens_the_yolo_export_as_it_is(project, tmp_path):
    import_files(project, yolo_dataset(5, ["porosity", "crack"]))
    folder = write_files(tmp_path / "set", export(project, "yolo", exporting.windowed_picture))
    offline = {"YOLO_OFFLINE": "true", "YOLO_CONFIG_DIR": str(tmp_path)}
    command = [sys.executable, "-c", OPEN_IN_ULTRALYTICS, folder / "data.yaml"]
    printed = subprocess.check_output(command, env=os.environ | offline, cwd=tmp_path, text=True)
    names, boxes, brightest = json.loads(printed.splitlines()[-1])
    assert (names, boxes) == ({"0": "porosity", "1": "crack"}, [12, 4, 4])
    assert brightest > 200
    assert not project.films.exclude(split="").exists()
