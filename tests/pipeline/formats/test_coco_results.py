import json

import pytest

from pipeline.errors import InputError
from pipeline.formats.coco_results import hints_on_ids, pair_with_truth, read_results, read_truth
from pipeline.metrics import score
from tests.support.films import source

BOX = [10, 10, 20, 20]
TRUTH = {
    "images": [{"id": 0, "file_name": "a.png"}, {"id": 5, "file_name": "b.png"}],
    "categories": [{"id": 0, "name": "pore"}, {"id": 3, "name": "crack"}],
    "annotations": [{"id": 0, "image_id": 0, "category_id": 0, "bbox": BOX}],
}
HIT = {"image_id": 0, "category_id": 0, "bbox": BOX, "score": 0.9}


def map50(results, truth=TRUTH):
    coco = read_truth(source("truth.json", json.dumps(truth)))
    films = pair_with_truth(coco, read_results(source("found.json", json.dumps(results))))
    return score(coco.class_names, films).map50


def test_id_zero_is_an_id_like_any_other():
    assert map50([HIT]) == 1


def test_no_detections_score_zero():
    assert map50([]) == 0


def test_names_win_over_ids_and_a_converted_picture_still_matches():
    named = {"image_id": 5, "category_id": 3, "file_name": "a.jpg", "category": "pore"}
    assert map50([HIT | named]) == 1


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ([HIT | {"image_id": 9}], "image 9"),
        ([HIT | {"category_id": 1}], "category 1"),
        ([HIT | {"bbox": [1, 2, 3]}], r"\[0\].bbox"),
        ([HIT | {"bbox": [1, 2, -3, 4]}], r"\[0\].bbox\[2\]"),
        ([HIT | {"score": float("nan")}], "score"),
        (TRUTH, "not a COCO results list"),
    ],
)
def test_bad_results_are_named(results, cause):
    with pytest.raises(InputError, match=cause):
        map50(results)


def test_a_repeated_image_id_is_refused():
    with pytest.raises(InputError, match="image id 0 is used 2 times"):
        map50([], TRUTH | {"images": [{"id": 0}, {"id": 0}]})


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="recursion limit"):
        read_results(source("found.json", "[" * 100_000))


def test_a_parent_category_of_the_same_name_is_that_class():
    parent = {"id": 0, "name": "defect", "supercategory": "none"}
    categories = [parent, {"id": 1, "name": "defect", "supercategory": "defect"}]
    label = {"image_id": 0, "category_id": 1, "bbox": BOX}
    truth = TRUTH | {"categories": categories, "annotations": [label]}
    assert [map50([HIT | {"category_id": id}], truth) for id in (1, 0)] == [1, 1]


@pytest.mark.parametrize(
    "label",
    [
        {"segmentation": [[10, 10, 30, 10, 30, 30, 10, 30]]},
        {"bbox": [], "segmentation": [[10, 10, 30, 10, 20, 30]]},
        {"bbox": BOX, "image_id": "0", "category_id": "0", "iscrowd": None},
    ],
)
def test_a_label_may_be_written_in_any_way_that_an_import_takes(label):
    assert map50([HIT], TRUTH | {"annotations": [{"image_id": 0, "category_id": 0} | label]}) == 1


def test_a_rotated_label_is_scored_where_an_import_puts_it():
    label = {"image_id": 0, "category_id": 0, "bbox": [0, 45, 100, 10]}
    truth = TRUTH | {"annotations": [label | {"attributes": {"rotation": 90}}]}
    assert map50([HIT | {"bbox": [45, 0, 10, 100]}], truth) == 1


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"category_id": 3, "ignore": True}, 1),
        ({"category_id": 0, "iscrowd": 1}, 1),
        ({"category_id": 3, "iscrowd": 1, "ignore": 1}, 0.5),
    ],
)
def test_an_ignored_region_holds_for_every_class_and_a_crowd_for_its_own(flags, expected):
    region = {"image_id": 0, "bbox": [100, 0, 50, 50]} | flags
    inside = HIT | {"bbox": [110, 10, 5, 5], "score": 0.95}
    truth = TRUTH | {"annotations": [*TRUTH["annotations"], region]}
    assert map50([HIT, inside], truth) == expected


def test_a_label_that_cannot_be_read_is_an_error_and_not_left_out():
    truth = TRUTH | {"annotations": [*TRUTH["annotations"], {"image_id": 5, "category_id": 0}]}
    with pytest.raises(InputError, match=r"annotations\[1\] has neither"):
        map50([HIT], truth)


@pytest.mark.parametrize(
    ("results", "hint"),
    [
        ([HIT | {"image_id": 5}], "images or categories may not correspond"),
        ([HIT | {"image_id": 5, "category": "pore"}], "images may not correspond"),
        ([HIT | {"category_id": 3}], "labels of 'pore' are predicted as 'crack'"),
        ([HIT | {"file_name": "b.png", "category": "pore"}], None),
        ([HIT], None),
        ([], None),
    ],
)
def test_a_score_of_nothing_by_ids_comes_with_a_hint(results, hint):
    truth = read_truth(source("truth.json", json.dumps(TRUTH)))
    read = read_results(source("found.json", json.dumps(results)))
    films = pair_with_truth(truth, read)
    hints = hints_on_ids(read, films, score(truth.class_names, films))
    assert [hint in each for each in hints] == [True] * bool(hint)
