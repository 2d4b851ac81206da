"""Ranks a film's candidates with no training, for a project that has no labels yet."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.boxes import Box
from pipeline.detect.classic.features import Candidates, Table
from pipeline.detect.classic.flattening import SCALES
from pipeline.detect.classic.segmenting import SegmentedFilm
from pipeline.detect.classic.suppression import best_of_each
from pipeline.films import find_region

EVEN_ODDS_TO_NOISE = 6.0
EVEN_ODDS_HALF_WIDTHS = 1.7
USUAL_CUT = 0.25
OFF_BEAD_SHARE = 0.3
LEAST_SCORE = 0.1
MOST_PROPOSED = 300


class Candidate(NamedTuple):
    box: Box
    is_dark: bool
    score: float
    """From 0 to 1. It ranks candidates, and is no probability."""


def salience(found: Candidates) -> Table:
    """High for what stands out, is outlined at its foot and is on the weld."""
    # The broader the background, the more of the bead's own shape is left over.
    breadth = (found.feature("window") / SCALES["medium"].window_px).clip(1, 4)
    roughness = found.feature("clutter").clip(1) * breadth**2
    # Bright specks are far more often dust, spatter or the bead's own ripples.
    polarity = 0.6 + 0.4 * found.feature("darkness")
    strength = found.feature("peak_to_noise") * polarity / np.sqrt(roughness)
    outline = np.exp(-(np.log(found.feature("cut").clip(0.01) / USUAL_CUT) ** 2) / 2)
    # Lead letters stand out more than any defect, so no strength makes up for their place.
    on_weld = 1 / (1 + (found.feature("offset") / EVEN_ODDS_HALF_WIDTHS) ** 4)
    return np.asarray(strength**2 / (strength**2 + EVEN_ODDS_TO_NOISE**2) * outline * on_weld)


def propose(film: NDArray[np.uint8]) -> list[Candidate]:
    """What may be a defect on an 8-bit film in film polarity, best first and one box for each."""
    found = SegmentedFilm(film).candidates()
    # On an uncropped film Otsu may take the clear margins for weld. The traced bead is surer.
    on_bead = found.are_in(find_region(film))
    scores = salience(found) * np.where(on_bead, 1, OFF_BEAD_SHARE)
    darkness = found.feature("darkness")
    return [
        Candidate(box, bool(darkness[index]), float(scores[index]))
        for index, box in islice(best_of_each(found.boxes, scores, LEAST_SCORE), MOST_PROPOSED)
    ]
