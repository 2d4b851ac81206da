"""Simulated scenes that a run learns from beside the team's films.

A few films show few of the shapes that a defect can take, and few of the things that are none. A
network that sees only them forgets the rest of what the starter knew.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from pipeline.boxes import Box, Label
from pipeline.detect.cores import thread_count
from pipeline.detect.types import LabelledPicture, Monitor, Picture, TrainingError, TrainingRequest
from pipeline.detect.yolo.messages import Replay
from pipeline.detect.yolo.replay_classes import Lessons
from pipeline.detect.yolo.scene_pictures import SCENE_PX, scene_picture
from pipeline.detect.yolo.settings import YoloSettings
from pipeline.pictures import encode_png
from pipeline.preprocess import Recipe, RecipeError
from pipeline.simulate.fields import log_uniform

MM_PER_PX = (0.045, 0.15)
"""Scenes are made at the working scale, at which the team's pores would be about this fine."""
TIMES_SEEN = 3
MOST_SCENES = 300
# Keeps these scenes apart from those of any other use of the same seed.
STREAM = 7


def scene_count(settings: YoloSettings) -> int:
    if settings.resize_region:  # Settings that were stored without `replay` have the preset's.
        return 0
    seen_px = settings.replay * settings.steps * settings.batch * settings.tile_px**2
    return min(math.ceil(seen_px / TIMES_SEEN / math.prod(SCENE_PX)), MOST_SCENES)


def replay_for(request: TrainingRequest, settings: YoloSettings, monitor: Monitor) -> Replay | None:
    """Writes the scenes into the run's folder. One seed gives the same ones for every recipe."""
    recipe, count = request.recipe, scene_count(settings)
    if not (count and recipe):
        return None
    lessons = Lessons.for_classes(request.class_names, request.class_members)
    if not lessons.classes:
        monitor.log(
            "No simulated scenes are learnt from, since no class is plainly named in English for "
            'a defect that they show, as "pore" or "crack" is. "Defect" and "black defect" count '
            "only if the other classes are named in English too."
        )
        return None
    request.work_dir.mkdir(parents=True, exist_ok=True)
    is_upright = lessons.welds_stand_upright(each for film in request.train for each in film.labels)
    scenes, make = [], partial(_scene, request, recipe, lessons, is_upright)
    # A plug-in may not be safe to call from two threads.
    with ThreadPoolExecutor(1 if recipe.version else thread_count()) as threads:
        # Closing the iterator drops the scenes not yet begun, so cancelling is quick.
        for scene in threads.map(make, range(count)):
            monitor.progress(0, "Simulating scenes", None)
            scenes.append(scene)
    return Replay(scenes, sorted(set(lessons.classes.values())))


def _scene(
    request: TrainingRequest, recipe: Recipe, lessons: Lessons, is_upright: bool, number: int
) -> LabelledPicture:
    rng = np.random.default_rng([request.seed, STREAM, number])
    try:
        picture, boxes = scene_picture(rng, recipe, log_uniform(rng, *MM_PER_PX), lessons.kinds)
    except RecipeError as error:
        raise TrainingError(
            f"{error} That was on a simulated scene. Set replay to 0 to train without them."
        ) from error
    labels = [Label(box, lessons.class_of(kind, box)) for kind, box in boxes]
    if is_upright:
        picture = np.ascontiguousarray(picture.swapaxes(0, 1))
        labels = [Label(Box(y, x, height, width), i) for (x, y, width, height), i in labels]
    path = request.work_dir / f"simulated-{number}.png"
    path.write_bytes(encode_png(picture))
    return LabelledPicture(Picture(path), tuple(labels))
