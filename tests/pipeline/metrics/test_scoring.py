import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from pipeline.boxes import Box, Detection, Label
from pipeline.metrics import ScoredFilm, score


def pore(index):
    return Box(20 * index, 0, 10, 10)


def random_film(random):
    """Whole pixels and coarse scores, so that ties in both are common."""

    def anywhere():
        return Box(*random.integers(0, 60, 2).tolist(), *random.integers(4, 25, 2).tolist())

    def labels(most):
        return [Label(anywhere(), int(random.integers(3))) for _ in range(random.integers(most))]

    truth = labels(25)
    near = [
        Label(Box(*(box + random.integers(-2, 3, 4)).tolist()), index)
        for box, index in truth * 2
        if random.random() < 0.6
    ]
    found = [Detection(*label, round(random.random(), 1)) for label in near + labels(150)]
    return ScoredFilm(truth, found, labels(3))


def pycocotools_precision(films):
    """IoU thresholds × recalls × classes, with the cap on detections lifted."""
    boxes = [
        {
            "image_id": id,
            "category_id": index,
            "bbox": [*box],
            "area": box.area,
            "iscrowd": is_crowd,
        }
        for id, film in enumerate(films)
        for is_crowd, labels in enumerate((film.labels, film.ignored))
        for box, index in labels
    ]
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": [{"id": id} for id in range(len(films))],
        "categories": [{"id": index} for index in range(3)],
        "annotations": [box | {"id": id} for id, box in enumerate(boxes, 1)],
    }
    truth.createIndex()
    results = [
        {"image_id": id, "category_id": index, "bbox": list(box), "score": confidence}
        for id, film in enumerate(films)
        for box, index, confidence in film.detections
    ]
    evaluation = COCOeval(truth, truth.loadRes(results), "bbox")
    evaluation.params.maxDets = [10**6]
    evaluation.params.areaRng = [[0, 1e10]]
    evaluation.evaluate()
    evaluation.accumulate()
    return evaluation.eval["precision"][:, :, :, 0, 0]


@pytest.mark.parametrize("seed", range(15))
def test_equals_pycocotools(seed):
    random = np.random.default_rng(seed)
    films = [random_film(random) for _ in range(6)]
    expected = pycocotools_precision(films)
    scores = score("abc", films)
    assert scores.map50 == pytest.approx(expected[0].mean(), abs=1e-12)
    assert scores.map50_95 == pytest.approx(expected.mean(), abs=1e-12)
    for index, own in enumerate(scores.classes.values()):
        assert own.precision_curve == pytest.approx(expected[0, :, index], abs=1e-12)


def test_a_perfect_detector_scores_one_however_many_pores_there_are():
    labels = [Label(pore(index), 0) for index in range(400)]
    scores = score(["pore"], [(labels, [Detection(*label, 0.9) for label in labels])])
    assert (scores.map50, scores.map50_95, scores.classes["pore"].ap50_all_points) == (1, 1, 1)


def test_hit_miss_hit_by_hand():
    labels = [Label(pore(index), 0) for index in range(4)]
    found = [Detection(pore(0), 0, 0.9), Detection(pore(9), 0, 0.8), Detection(pore(1), 0, 0.7)]
    own = score(["pore"], [(labels, found)]).classes["pore"]
    assert own.ap50 == pytest.approx((26 + 25 * 2 / 3) / 101)
    assert own.ap50_all_points == pytest.approx((1 + 2 / 3) / 4)


def test_no_labels_is_not_applicable_and_no_detections_is_zero():
    scores = score(["pore", "crack"], [([Label(pore(0), 0)], [Detection(pore(0), 1, 0.9)])])
    assert (scores.classes["pore"].ap50, scores.classes["crack"].ap50, scores.map50) == (0, None, 0)
    assert score(["pore"], []).map50 is None


def test_false_calls_on_a_clean_film_count():
    defective = ([Label(pore(0), 0)], [Detection(pore(0), 0, 0.5)])
    clean = ([], [Detection(pore(0), 0, 0.9)])
    assert score(["pore"], [defective, clean]).map50 == 0.5
