import numpy as np
import pytest

from pipeline.boxes import as_array, iou
from pipeline.detect.classic import propose
from pipeline.simulate import simulate_film


def test_flaws_of_both_polarities_are_proposed_first():
    film = simulate_film(3, width=1200, height=300, flaw_count=12)
    proposals = propose((film.pixels >> 4).astype(np.uint8))

    best = proposals[:20]
    overlaps = iou(as_array(f.box for f in film.flaws)[:, None], as_array(p.box for p in best))
    found = [
        (f, best[row.argmax()])
        for f, row in zip(film.flaws, overlaps, strict=True)
        if row.max() >= 0.4
    ]
    assert len(found) >= 8
    assert {flaw.polarity for flaw, _ in found} == {"black", "white"}
    assert all(own.is_dark == (flaw.polarity == "black") for flaw, own in found)
    scores = [each.score for each in proposals]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < scores[0] < 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (200, 3), (97, 131)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_film_has_no_candidates(shape, level):
    assert propose(np.full(shape, level, np.uint8)) == []
