import json

import numpy as np

from annotations.exporting import export_coco
from pipeline.pictures import decode_png
from tests.support.films import noise_png
from tests.support.site import box, import_files, save


def test_read_films_are_exported_under_distinct_names(project):
    names = ["a.jpg", "a.png", "décran.png", "unread.png"]
    import_files(project, {name: noise_png(seed) for seed, name in enumerate(names)})
    first, second, clean, _ = project.films.all()
    save(first, [box(first, class_index=1)])
    save(second, [box(second, x=50.5)])
    save(clean, [])

    files = dict(export_coco(project, lambda *_: None))

    coco = json.loads(files.pop("annotations.json"))
    assert list(files) == ["a.png", "a-2.png", "décran.png"]
    assert [image["file_name"] for image in coco["images"]] == list(files)
    assert [(a["id"], a["image_id"], a["category_id"], a["bbox"]) for a in coco["annotations"]] == [
        (1, 1, 2, [10, 10, 20, 20]),
        (2, 2, 1, [50.5, 10, 20, 20]),
    ]
    assert np.array_equal(decode_png(files["a-2.png"]), decode_png(noise_png(1)))
