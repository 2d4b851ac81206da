import numpy as np

from pipeline.boxes import Box
from pipeline.detect.classic.suppression import best_of_each


def test_outlines_of_one_thing_vote_on_its_box():
    boxes = np.array(
        [[0, 0, 10, 10], [0, 0, 12, 10], [0, 0, 45, 10], [60, 0, 9, 9], [90, 0, 9, 9.0]]
    )
    kept = list(best_of_each(boxes, np.array([0.6, 0.2, 0.5, 0.9, 0.01]), 0.05))
    assert kept == [(3, Box(60, 0, 9, 9)), (0, Box(0, 0, 10.5, 10))]


def test_there_is_no_cap():
    boxes = np.array([[20.0 * index, 0, 10, 10] for index in range(6000)])
    assert len(list(best_of_each(boxes, np.ones(6000), 0.05))) == 6000
