import numpy as np
import pytest

from pipeline.boxes import Box, Detection, Label
from pipeline.detect.merging import merge_tiles, suppress_duplicates
from pipeline.detect.tiling import tile_grid
from pipeline.metrics import score

TILES = tile_grid(Box(0, 0, 1500, 400), 128)


def seen_in_tiles(defects):
    """What a perfect network gives: every tile's part of every defect."""
    return {
        cell: [d._replace(box=part) for d in defects if (part := d.box.clipped(tile))]
        for cell, tile in TILES.items()
    }


@pytest.mark.parametrize(("width", "height"), [(128, 128), (129, 300), (4992, 646), (50, 700)])
def test_tiles_cover_the_film_and_overlap(width, height):
    tiles = tile_grid(Box(0, 0, width, height), 128)
    covered = np.zeros((max(height, 128), max(width, 128)), dtype=bool)
    for (column, row), tile in tiles.items():
        assert tile.right <= covered.shape[1] and tile.bottom <= covered.shape[0]
        covered[tile.y : tile.bottom, tile.x : tile.right] = True
        if column:
            assert tiles[column - 1, row].right - tile.x >= 32
    assert covered.all()


@pytest.mark.parametrize("size", [(6, 6), (30, 25), (70, 60), (900, 12), (10, 280), (400, 150)])
def test_a_defect_is_one_detection_wherever_it_lies(size):
    rng = np.random.default_rng(0)
    for _ in range(40):
        box = Box(rng.uniform(0, 1500 - size[0]), rng.uniform(0, 400 - size[1]), *size)
        (found,) = merge_tiles(TILES, seen_in_tiles([Detection(box, 0, 0.8)]))
        # An end within a few pixels of a tile's edge can't be told from a cut.
        assert found.box == pytest.approx(box, abs=7)
        assert found.score == 0.8


def test_neighbouring_cracks_and_a_pore_on_one_stay_apart():
    defects = [
        Detection(Box(100, 50, 600, 14), 0, 0.9),
        Detection(Box(760, 50, 500, 14), 0, 0.8),
        Detection(Box(100, 70, 600, 14), 0, 0.7),
        Detection(Box(100, 50, 600, 14), 1, 0.6),
        Detection(Box(340, 54, 6, 6), 0, 0.5),
    ]
    found = merge_tiles(TILES, seen_in_tiles(defects))
    assert [d[1:] for d in found] == [d[1:] for d in defects]
    assert np.allclose([d.box for d in found], [d.box for d in defects])


def test_a_doubtful_box_does_not_stretch_a_sure_one():
    sure = Detection(Box(40, 20, 86, 10), 0, 0.9)
    doubtful = Detection(Box(TILES[1, 0].x, 20, 100, 10), 0, 0.02)
    assert merge_tiles(TILES, {(0, 0): [sure], (1, 0): [doubtful]})[0] == sure


def test_there_is_no_cap_on_detections():
    pores = [Box(x, y, 8, 8) for x in range(5, 1490, 23) for y in range(5, 390, 31)]
    found = merge_tiles(TILES, seen_in_tiles([Detection(box, 0, 0.5) for box in pores]))
    assert len(found) == len(pores) == 845
    assert score(["pore"], [([Label(box, 0) for box in pores], found)]).map50 == 1.0


def test_duplicates_vote_on_the_box_by_score():
    (kept,) = suppress_duplicates(
        [Detection(Box(27, 0, 80, 20), 0, 0.25), Detection(Box(10, 0, 80, 20), 0, 0.5)]
    )
    assert kept == Detection(Box(11, 0, 80, 20), 0, 0.5)
