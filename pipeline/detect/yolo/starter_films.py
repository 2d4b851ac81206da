"""The simulated films that the starter model learns from."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.boxes import Box, Label
from pipeline.detect.views import Pixels
from pipeline.detect.yolo.scene_pictures import scene_picture
from pipeline.films import Window, apply_window
from pipeline.films.windowing import measure_window
from pipeline.preprocess import RECIPES, Recipe, Stages
from pipeline.simulate import FLAW_KINDS, simulate_film
from pipeline.simulate.fields import log_uniform
from pipeline.simulate.scenes import DEFECT_KINDS

# Far from the seeds of the demo and the benchmarks, whose films the starter must never have seen.
FIRST_SEED = 10**9
# Crops are turned, so that a crack's direction says nothing.
CLASS_OF_KIND = {kind.name: kind.name for kind in (*FLAW_KINDS, *DEFECT_KINDS)} | {
    "longitudinal_crack": "crack",
    "transverse_crack": "crack",
}
CLASS_NAMES = list(dict.fromkeys(CLASS_OF_KIND.values()))
# Each recipe gets the same share of the films, so that the starter favours none in a study.
RECIPE_NAMES = ("raw", "typical", "proposed", "residual")
HEIGHTS_PX = (200, 640)
SCENE_MM_PER_PX = (0.05, 0.18)
WHOLE_FILM_EVERY = 7
"""The others are scenes, which vary more, but show no excess penetration or cluster."""


def starter_film(index: int) -> tuple[Pixels, Sequence[Label]]:
    """A film after one of the recipes, and its flaws."""
    seed = FIRST_SEED + index
    rng = np.random.default_rng([seed, 1])
    recipe = RECIPES[RECIPE_NAMES[index % len(RECIPE_NAMES)]]
    if index % WHOLE_FILM_EVERY:
        picture, boxes = scene_picture(rng, recipe, log_uniform(rng, *SCENE_MM_PER_PX))
    else:
        picture, boxes = _whole_film(rng, recipe, seed)
    return picture, [Label(box, CLASS_NAMES.index(CLASS_OF_KIND[kind])) for kind, box in boxes]


def _whole_film(rng: Generator, recipe: Recipe, seed: int) -> tuple[Pixels, list[tuple[str, Box]]]:
    height = round(log_uniform(rng, *HEIGHTS_PX))
    film = simulate_film(seed, width=3 * height, height=height, flaw_count=int(rng.integers(9, 19)))
    window = measure_window(film.pixels)
    if rng.random() < 0.5:
        stages = Stages(film.pixels, window)
    else:
        stages = Stages(_as_eight_bit_file(film.pixels, window, rng))
    return stages.apply(recipe), [(flaw.kind, flaw.box) for flaw in film.flaws]


def _as_eight_bit_file(pixels: np.ndarray, window: Window, rng: Generator) -> Pixels:
    """As a scanner or a video grabber saves it: seldom over all 256 levels, and often as a JPEG."""
    spare = (window.high - window.low) * rng.uniform(0, 1.2)
    below = round(spare * rng.random())
    grey = apply_window(pixels, Window(window.low - below, window.high + round(spare) - below))
    if rng.random() < 0.5:
        return grey
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(85, 98))])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), np.uint8)
