from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.preprocess.film import RecipeFilm
from pipeline.preprocess.method import describe
from pipeline.preprocess.parameters import Slider

Clip = Annotated[float, Slider(0.1, 40, 0.1, "CLAHE clip limit", usual_maximum=10)]
Grid = Annotated[int, Slider(1, 64, label="CLAHE tiles a side")]


@describe(channels=["CLAHE"] * 3, offered=False)
def clahe(film: RecipeFilm, clahe_clip: Clip = 2.0, clahe_grid: Grid = 8) -> NDArray[np.uint8]:
    """CLAHE alone."""
    return np.dstack([equalised(film.eight_bit, clahe_clip, clahe_grid)[film.area]] * 3)


def equalised(image: NDArray[np.uint8], clip: float, grid: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.createCLAHE(clip, (grid, grid)).apply(image), np.uint8)
