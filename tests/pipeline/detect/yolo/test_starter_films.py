import numpy as np

from pipeline.detect.yolo.starter_films import RECIPE_NAMES, starter_film
from pipeline.preprocess import COMPARED_RECIPES, recipe_named


def test_the_starter_sees_every_compared_recipe_in_turn():
    assert {*COMPARED_RECIPES, recipe_named("default")[0]} <= set(RECIPE_NAMES)
    pictures = {name: starter_film(index)[0] for index, name in enumerate(RECIPE_NAMES)}
    assert (pictures["raw"] == pictures["raw"][..., :1]).all()
    assert pictures["proposed"][..., 1].max() <= 127 < pictures["proposed"][..., 2].min()
    assert np.median(pictures["residual"][..., 1]) > 200
