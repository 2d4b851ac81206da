"""Makes a crop look like another exposure of the same weld. A grey crop stays grey."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.detect.views import Pixels
from pipeline.detect.yolo.settings import Augmentation

GRAINY_SHARE = 0.5
GRAIN_CLUMP_PX = 0.6


def random_factor(rng: Generator, largest: float) -> float:
    return float(largest ** rng.uniform(-1, 1))


def exposed(pixels: Pixels, most: Augmentation, rng: Generator) -> Pixels:
    """Perhaps more grain, then one gain about each channel's own mean, and one offset."""
    if most.grain and rng.random() < GRAINY_SHARE:
        pixels = _grainier(pixels, most.grain, rng)
    gain = random_factor(rng, most.gain)
    means = np.array(cv2.mean(pixels)[:3])
    offsets = means * (1 - gain) + rng.uniform(-most.brightness, most.brightness)
    return np.asarray(cv2.transform(pixels, np.column_stack([gain * np.eye(3), offsets])), np.uint8)


def _grainier(pixels: Pixels, most: float, rng: Generator) -> Pixels:
    """Each channel gets the same pattern, as strong as suits the grain that its recipe left."""
    steps = np.abs(pixels[::4, 2::4].astype(np.float32) - pixels[::4, :-2:4])
    own_grain = np.median(steps.reshape(-1, 3), axis=0)
    pattern = cv2.GaussianBlur(
        rng.standard_normal(pixels.shape[:2], np.float32), (0, 0), GRAIN_CLUMP_PX
    )
    strength = own_grain * np.float32(rng.uniform(0, most) / pattern.std())
    added = cv2.merge([pattern * each for each in strength])
    return np.asarray(cv2.add(pixels, added, dtype=cv2.CV_8U), np.uint8)
