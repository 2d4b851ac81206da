"""A film counts as read only when everything said about it was understood and agrees."""

import json

import pytest

from pipeline.pictures import encode_png
from tests.support.films import workbook
from tests.support.label_files import (
    CRACK_PERCENT,
    PNG,
    SIZE,
    boxes_in,
    coco,
    cvat,
    label_studio,
    labelme,
    mask,
    read,
    said,
    voc,
    voc_object,
)

PORE = {"category_id": 2, "bbox": [30, 40, 20, 20]}
VOC_PORE = voc(voc_object("pore", 30, 40, 50, 60))
YOLO_PORE = {"classes.txt": "pore", "a.txt": "0 .2 .5 .1 .2"}
EMPTY = {"a.txt": ""}


def choice(text):
    task = json.loads(label_studio())
    task[0]["annotations"][0]["result"] = [{"type": "choices", "value": {"choices": [text]}}]
    return {"p.json": json.dumps(task)}


def json_min(*annotations):
    rows = [{"id": 1, "image": "a.png", "annotation_id": 7} | each for each in annotations]
    return {"p.json": json.dumps(rows)}


DOUBTS = {
    "an empty file and a full one": {"info.json": coco(), "instances.json": coco(PORE)},
    "as many boxes, elsewhere": YOLO_PORE | {"a.xml": voc(voc_object("pore", 90, 40, 110, 60))},
    "another class": YOLO_PORE | {"a.xml": voc(voc_object("slag", 30, 40, 50, 60))},
    "twice in one file": {"c.json": coco(PORE, images=["a.png", "A.PNG"])},
    "a mask of a clean film": EMPTY | {"masks/a.png": encode_png(mask(30, 40, 20, 20))},
    "a mask of another defect": YOLO_PORE | {"masks/a.png": encode_png(mask(90, 4, 20, 20))},
    "a broken mask": EMPTY | {"masks/a.png": encode_png(mask(30, 40, 20, 20))[:80]},
    "a broken file of its own": EMPTY | {"a.xml": VOC_PORE[:-20]},
    "a broken file that names it": EMPTY | {"c.json": coco(PORE)[:-20]},
    "a table that is not understood": EMPTY | {"x.csv": "file,class,xmin,ymin\na.png,pore,1,2"},
    "a choice": choice("Defective"),
    "a choice in JSON-MIN": json_min({"verdict": "Defective"}),
    "a tag": {"c.xml": cvat('<tag label="crack"/>')},
    "a flag": {"a.json": json.dumps({"shapes": [], "flags": {"porosity": True, "ok": False}})},
    "a column of results": EMPTY | {"x.csv": "file,weld,Result\na.png,W1,Rejected"},
    "a column of defects": EMPTY | {"x.csv": "file,Defect type\na.png,porosity"},
    "a result in more words": EMPTY | {"x.csv": "file,weld,Result\na.png,W1,Not acceptable"},
    "a column that denies": EMPTY | {"x.csv": "file,weld,Accepted\na.png,W1,No"},
    "a column for each class": EMPTY | {"_classes.csv": "filename,crack,pore\na.png,1,0"},
    "a broken table": EMPTY | {"x.csv": "file,class,x,y,w,h\na.png,Poré,1,2,3,4".encode("cp1252")},
    "an unknown format": EMPTY | {"a.json": '[{"coordinates": {"x": 1, "y": 2}}]'},
    "formulas with no values": {
        "x.xlsx": workbook([["file", "class", "x", "y", "w", "h"], ["a.png", *["=Z9"] * 5]])
    },
    "a later reader who saw nothing": json_min(
        {"label": [SIZE | CRACK_PERCENT], "updated_at": "2025"}, {"updated_at": "2026"}
    ),
    "a box on a sound film": YOLO_PORE | choice("No defect"),
    "annotations of no date": json_min({"label": [SIZE | CRACK_PERCENT]}, {}),
}


@pytest.mark.parametrize("case", DOUBTS)
def test_a_film_in_doubt_stays_unread_with_the_reason(case):
    dataset = read({"a.png": PNG} | DOUBTS[case])
    assert (boxes_in(dataset), bool(dataset.problems)) == ({}, True)


@pytest.mark.parametrize("files", [choice("No defect"), {"c.xml": cvat('<tag label="OK"/>')}])
def test_a_film_that_is_called_sound_is_clean(files):
    dataset = read({"a.png": PNG} | files)
    assert (boxes_in(dataset), dataset.problems) == ({"a.png": []}, [])


@pytest.mark.parametrize(
    "files",
    [
        EMPTY | {"x.csv": "file,weld,Defect,Remarks,x\na.png,W1,Nil,No cracks,12"},
        EMPTY | {"c.json": '{"images": [], "annotations": [{"caption": "a.png"}]}'},
        json_min({"weld": "W1"}),
    ],
)
def test_other_facts_about_a_clean_film_leave_it_clean(files):
    dataset = read({"a.png": PNG} | files)
    assert (boxes_in(dataset), dataset.problems) == ({"a.png": []}, [])


@pytest.mark.parametrize("text", ["0 .2 .5 .1 .2", "kV 160"])
def test_a_nameless_copy_or_a_note_spares_the_labels_beside_it(text):
    dataset = read({"a.png": PNG, "a.xml": VOC_PORE, "a.txt": text})
    assert boxes_in(dataset) == {"a.png": [("pore", 30, 40, 20, 20)]}


def test_copies_agree_within_rounding_and_the_fullest_is_taken():
    corners = [[30.4, 40], [51, 60]]
    fullest = labelme(("Pore", "rectangle", corners), ("__ignore__", "rectangle", [[0, 0], [9, 9]]))
    files = {"a.json": fullest, "c.json": coco(PORE), "a_mask.png": encode_png(mask(31, 41, 5, 5))}
    dataset = read({"a.png": PNG} | YOLO_PORE | files)
    assert boxes_in(dataset) == {"a.png": [("pore", 30.4, 40, 20.6, 20), ("(ignore)", 0, 0, 9, 9)]}
    assert (dataset.class_names, dataset.problems, len(dataset.skipped)) == (["pore"], [], 3)


def test_the_latest_annotation_in_json_min_wins():
    newer = {"updated_at": "2025-02-01T00:00:00Z", "label": [SIZE | CRACK_PERCENT | {"x": 60}]}
    older = {"updated_at": "2025-01-01T00:00:00Z", "label": [SIZE | CRACK_PERCENT]}
    dataset = read({"a.png": PNG} | json_min(older, newer))
    assert boxes_in(dataset) == {"a.png": [("crack", 120, 10, 40, 30)]}
    assert "Only the latest was taken" in said(dataset.adjusted)


def test_a_broken_file_spares_the_films_that_it_does_not_mention():
    dataset = read({"a.png": PNG, "b.png": PNG, "b.txt": "", "c.json": coco(PORE)[:-20]})
    assert boxes_in(dataset) == {"b.png": []}
