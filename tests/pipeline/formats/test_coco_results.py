import json

import pytest

from pipeline.errors import InputError
from pipeline.formats.coco_results import pair_with_truth, read_results, read_truth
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
    return score(["pore", "crack"], films).map50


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
