"""Which film a label file means, and which list names its classes."""

import json

import pytest

from tests.support.films import noise_png, zipped
from tests.support.label_files import (
    CRACK_PERCENT,
    PNG,
    boxes_in,
    coco,
    details_in,
    label_studio,
    read,
    said,
    voc,
    voc_object,
)

NAMES = {"classes.txt": "pore\ncrack\n"}
LEFT, RIGHT = "0 .2 .5 .1 .2", "0 .8 .5 .1 .2"
AT_LEFT = [("pore", 30, 40, 20, 20)]
PORE = {"category_id": 2, "bbox": [30, 40, 20, 20]}
VOC_PORE = voc_object("pore", 30, 40, 50, 60)


def test_the_labels_of_a_missing_picture_are_a_problem_and_its_namesake_keeps_its_own():
    files = {"weldA/001.txt": RIGHT, "weldA/002.png": PNG, "weldA/002.txt": LEFT}
    dataset = read(NAMES | files | {"weldB/001.png": PNG, "weldB/001.txt": LEFT})
    assert boxes_in(dataset) == {"weldA/002.png": AT_LEFT, "weldB/001.png": AT_LEFT}
    assert [note.place for note in dataset.problems] == ["weldA/001.txt"]


ORPHANS = {
    "beside other pictures": {"port/a.txt": LEFT, "port/b.png": PNG, "aft/a.png": PNG},
    "at the top": {"a.txt": LEFT, "b.png": PNG, "aft/a.png": PNG},
    "of a series": {"weldA/a.txt": LEFT, "weldB/a.png": PNG},
    "of another split": {"labels/train/a.txt": LEFT, "images/valid/a.png": PNG},
    "numbered twice": {"1/1/a.txt": LEFT, "1/2/a.png": PNG},
    "of a damaged picture": {"port/a.txt": LEFT, "port/a.png": "text", "aft/a.png": PNG},
    "of a picture in another format": {
        "labels/a.txt": LEFT,
        "images/a.webp": "x",
        "deck/a.png": PNG,
    },
    "in a mirrored folder": {"labels/north/a.txt": LEFT, "images/south/a.png": PNG},
    "of a repair": {"W12-repair/a.txt": "", "W12/a.png": PNG},
    "in a folder of the same kind": {"films/a.txt": LEFT, "films/b.png": PNG, "scans/a.png": PNG},
    "by any other written folder": {"c.json": coco(PORE, images=["hull/a.png"]), "deck/a.png": PNG},
    "by the folder inside it": {"xml/a.xml": voc(VOC_PORE, name="hull/a.png"), "deck/a.png": PNG},
    "above a retake": {
        "c.json": coco(PORE, images=["W1/a.png"]),
        "W1/b.png": PNG,
        "W1/retake/a.png": PNG,
    },
    "by its written folder": {"c.json": coco(PORE, images=["W9/a.png"]), "W10/a.png": PNG},
    "by its file's name": {"train.json": coco(PORE), "train/b.png": PNG, "val/a.png": PNG},
}


@pytest.mark.parametrize("case", ORPHANS)
def test_a_bare_name_does_not_match_where_a_folder_contradicts_it(case):
    dataset = read(NAMES | ORPHANS[case])
    assert boxes_in(dataset) == {}
    assert dataset.problems or dataset.refused


APART = {
    "in an export": {"hull7/a.png": PNG, "task 5.zip": zipped({"obj_train_data/a.txt": LEFT})},
    "in a colleague's folder": {"hull7/a.png": PNG, "from the yard/a.txt": LEFT},
    "as a pair": {"set/raw/a.png": PNG, "set/out/a.txt": LEFT},
    "of another version": {"images_v1/a.png": PNG, "labels_v2/a.txt": LEFT},
    "in a dated file": {"2024-03-01/a.png": PNG, "labels_2024-05-02.json": coco(PORE)},
    "beside a stray picture": {"images/crack/a.png": PNG, "labels/a.txt": LEFT, "logo.png": PNG},
    "flat": {"images/train/a.png": PNG, "labels/a.txt": LEFT},
    "beside previews": {"images/a.png": PNG, "labels/a.txt": LEFT, "overlays/a.png": PNG},
    "on another computer": {"hull7/a.png": PNG, "c.json": coco(PORE, images=["D:\\x\\a.png"])},
    "upwards": {
        "weldB/a.png": PNG,
        "weldA/a.png": PNG,
        "weldA/c.json": coco(PORE, images=["../weldB/a.png"]),
    },
}


@pytest.mark.parametrize("case", APART)
def test_labels_that_lie_apart_find_their_picture(case):
    dataset = read(NAMES | APART[case])
    assert (boxes_in(dataset), dataset.problems) == ({next(iter(APART[case])): AT_LEFT}, [])


def test_a_file_named_after_one_picture_that_speaks_of_another_labels_neither():
    dataset = read({"a.png": PNG, "b.png": PNG, "b.xml": voc(VOC_PORE, name="a.png")})
    assert boxes_in(dataset) == {}
    assert "named after b.png, but says that it is of a.png" in said(dataset.problems)


def test_cvat_subsets_tell_namesakes_apart():
    image = (
        '<image name="f0.png" subset="{}"><box label="pore" xtl="{}" ytl="5" xbr="{}" ybr="15"/>'
    )
    images = f"{image.format('Train', 5, 14)}</image>{image.format('Test', 50, 59)}</image>"
    files = {"images/Train/f0.png": PNG, "images/Test/f0.png": PNG}
    assert boxes_in(read(files | {"annotations.xml": f"<annotations>{images}</annotations>"})) == {
        "images/Train/f0.png": [("pore", 5, 5, 9, 10)],
        "images/Test/f0.png": [("pore", 50, 5, 9, 10)],
    }


@pytest.mark.parametrize("name", ["0a1b2c3d-a.png", "a.png"])
def test_a_label_studio_upload_is_found_with_its_prefix_or_without(name):
    dataset = read({name: PNG, "p.json": label_studio(CRACK_PERCENT)})
    assert boxes_in(dataset) == {name: [("crack", 20, 10, 40, 30)]}


def test_coco_ids_are_told_apart_as_they_are_written():
    content = json.loads(coco(PORE | {"image_id": "1_11"}))
    content["images"] = [{"id": id, "file_name": f"{id}.png"} for id in ("1_11", "11_1")]
    dataset = read({"1_11.png": PNG, "11_1.png": PNG, "c.json": json.dumps(content)})
    assert boxes_in(dataset) == {"1_11.png": AT_LEFT, "11_1.png": []}


def site(name, **files):
    own = {"images/a.png": noise_png(len(name)), "labels/a.txt": LEFT} | files
    return {f"{name}/{path}": content for path, content in own.items()}


@pytest.mark.parametrize("own", [{}, {"data.yaml": "names: [crack, undercut\ntrain: images"}])
def test_a_dataset_never_borrows_its_neighbours_class_names(own):
    dataset = read(site("siteA", **{"data.yaml": "names: [pore]"}) | site("siteB", **own))
    assert boxes_in(dataset) == {"siteA/images/a.png": AT_LEFT}
    assert "siteB/labels/a.txt" in said(dataset.problems)


def test_a_list_in_a_folder_of_pictures_does_not_speak_for_the_next_folder():
    files = {"data/classes.txt": "pore", "data/a.png": PNG, "data/a.txt": LEFT}
    dataset = read(files | {"siteB/b.png": PNG, "siteB/b.txt": LEFT})
    assert boxes_in(dataset) == {"data/a.png": AT_LEFT}


def test_a_manifest_may_lead_up_to_its_dataset():
    manifest = {"yolov5/data/weld.yaml": "path: ../sets/A\ntrain: images\nnames: [pore]"}
    assert boxes_in(read(manifest | site("sets/A"))) == {"sets/A/images/a.png": AT_LEFT}


def test_folders_give_the_splits_that_nothing_else_gives():
    files = {"train/a.png": PNG, "train/b.png": PNG, "test/c.png": PNG}
    dataset = read(files | {"x.csv": "file,split\na.png,val"})
    assert details_in(dataset, "split") == dict(zip(files, ["val", "train", "test"], strict=True))


def test_a_broken_list_is_not_replaced_by_one_further_up():
    assert boxes_in(read(NAMES | site("siteB", **{"data.yaml": "names: [crack"}))) == {}


def test_manifests_side_by_side_each_speak_for_the_pictures_that_they_list():
    manifests = {"a.yaml": "path: A\ntrain: images\nnames: [pore]"}
    manifests["b.yaml"] = "path: B\ntrain: images\nnames: [slag]"
    dataset = read(manifests | site("A") | site("B"))
    assert [boxes[0][0] for boxes in boxes_in(dataset).values()] == ["pore", "slag"]


def test_lists_that_give_a_number_different_names_label_nothing():
    lists = {
        "data.yaml": "train: images\nnames: [crack, pore]",
        "labels/classes.txt": "pore\ncrack",
    }
    dataset = read(site("A", **lists))
    assert boxes_in(dataset) == {}
    assert "Class 0 is 'crack' in A/data.yaml, but 'pore' in" in said(dataset.problems)


@pytest.mark.parametrize("path", ["labels/_darknet.labels", "images/classes.txt", "cfg/obj.names"])
def test_a_class_list_is_found_anywhere_in_its_own_dataset(path):
    assert boxes_in(read(site("A", **{path: "pore\ncrack"}))) == {"A/images/a.png": AT_LEFT}


def test_a_blank_line_among_the_classes_is_a_problem():
    dataset = read({"classes.txt": "pore\n\ncrack\nslag", "a.png": PNG, "a.txt": "2 .2 .5 .1 .2"})
    assert (boxes_in(dataset), dataset.problems[0].place) == ({}, "classes.txt, line 2")


@pytest.mark.parametrize(("lists", "name"), [({}, "0"), (NAMES, "pore")])
def test_a_manifest_that_only_counts_its_classes_names_them_by_number(lists, name):
    dataset = read(site("A", **lists, **{"data.yaml": "train: images\nnc: 1"}))
    assert boxes_in(dataset) == {"A/images/a.png": [(name, 30, 40, 20, 20)]}


def test_labels_in_another_format_are_read_beside_a_manifest():
    files = {"data.yaml": "train: images\nnames: [pore]", "images/a.png": PNG}
    assert boxes_in(read(files | {"annotations.json": coco(PORE)})) == {"images/a.png": AT_LEFT}


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["radiographic_testing", "more"], []),
        (["test", "more"], []),
        (["hull7_train", "hull7_val"], ["train", "val"]),
        (["instances_test2017", "more"], ["test"]),
    ],
)
def test_a_word_in_a_file_name_is_a_split_only_where_it_can_be_nothing_else(names, splits):
    files = {f"{name}.json": coco(images=[f"{n}.png"]) for n, name in enumerate(names)}
    dataset = read(files | {"0.png": PNG, "1.png": PNG})
    assert list(details_in(dataset, "split").values()) == splits
