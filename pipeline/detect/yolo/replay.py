"""Simulated scenes that a run learns from beside the team's films.

A few films show few of the shapes that a defect can take, and few of the things that are none. A
network that sees only them forgets the rest of what the starter knew.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pipeline.boxes import Box, Label
from pipeline.detect.cores import thread_count
from pipeline.detect.types import LabelledPicture, Monitor, Picture, TrainingError, TrainingRequest
from pipeline.detect.yolo.messages import Replay
from pipeline.detect.yolo.scene_pictures import SCENE_PX, scene_picture
from pipeline.detect.yolo.settings import YoloSettings
from pipeline.kinds import class_for
from pipeline.pictures import encode_png
from pipeline.preprocess import Recipe, RecipeError
from pipeline.simulate.fields import log_uniform
from pipeline.simulate.scenes import DEFECT_KINDS

MM_PER_PX = (0.045, 0.15)
"""Scenes are made at the working scale, at which the team's pores would be about this fine."""
TIMES_SEEN = 3
MOST_SCENES = 300
# Keeps these scenes apart from those of any other use of the same seed.
STREAM = 7
CRACKS = ("longitudinal_crack", "transverse_crack")


def replayed_classes(class_names: Sequence[str]) -> dict[str, int]:
    """For each kind of simulated defect that one of the classes is named for, that class."""
    kinds = [kind.name for kind in DEFECT_KINDS if kind.name != "crack"]
    classes = {kind: class_for(kind, class_names) for kind in (*kinds, *CRACKS)}
    return {kind: index for kind, index in classes.items() if index is not None}


def scene_count(settings: YoloSettings) -> int:
    seen_px = settings.replay * settings.steps * settings.batch * settings.tile_px**2
    return min(math.ceil(seen_px / TIMES_SEEN / math.prod(SCENE_PX)), MOST_SCENES)


def replay_for(request: TrainingRequest, settings: YoloSettings, monitor: Monitor) -> Replay | None:
    """Writes the scenes into the run's folder. One seed gives the same ones for every recipe."""
    if not (settings.replay and request.recipe):
        return None
    classes = replayed_classes(request.class_names)
    if not classes:
        monitor.log(
            "No simulated scenes are learnt from, since no class is named in English for a defect "
            'that they show, such as "pore", "crack" or "black defect".'
        )
        return None
    request.work_dir.mkdir(parents=True, exist_ok=True)
    scenes, recipe, count = [], request.recipe, scene_count(settings)
    # A plug-in may not be safe to call from two threads.
    with ThreadPoolExecutor(1 if recipe.version else thread_count()) as threads:
        # Closing the iterator drops the scenes not yet begun, so cancelling is quick.
        for scene in threads.map(lambda i: _scene(request, recipe, classes, i), range(count)):
            monitor.progress(0, "Simulating scenes", None)
            scenes.append(scene)
    return Replay(scenes, sorted(set(classes.values())))


def _scene(
    request: TrainingRequest, recipe: Recipe, classes: dict[str, int], number: int
) -> LabelledPicture:
    rng = np.random.default_rng([request.seed, STREAM, number])
    shown = {"crack" if name in CRACKS else name for name in classes}
    kinds = [kind for kind in DEFECT_KINDS if kind.name in shown]
    try:
        picture, boxes = scene_picture(rng, recipe, log_uniform(rng, *MM_PER_PX), kinds)
    except RecipeError as error:
        raise TrainingError(
            f"{error} That was on a simulated scene. Set replay to 0 to train without them."
        ) from error
    path = request.work_dir / f"simulated-{number}.png"
    path.write_bytes(encode_png(picture))
    named = [(_with_direction(kind, box), box) for kind, box in boxes]
    labels = (Label(box, classes[kind]) for kind, box in named if kind in classes)
    return LabelledPicture(Picture(path), tuple(labels))


def _with_direction(kind: str, box: Box) -> str:
    return CRACKS[box.height > box.width] if kind == "crack" else kind
