"""Random curves and surfaces, from which everything irregular on a film is built."""

import math

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[np.float32]


def as_field(values: object) -> Field:
    return np.asarray(values, dtype=np.float32)


def blurred(field: Field, sigma_px: float) -> Field:
    return as_field(cv2.GaussianBlur(field, (0, 0), sigma_px))


def resized(field: Field, shape: tuple[int, ...]) -> Field:
    return as_field(cv2.resize(field, shape[::-1], interpolation=cv2.INTER_CUBIC))


def smooth_noise(
    rng: Generator, shape: tuple[int, ...], across_px: float, along_px: float
) -> Field:
    """A surface of about unit variance whose hills have the given size in y and x."""
    rows, columns = shape
    knots = (math.ceil(rows / across_px) + 1, math.ceil(columns / along_px) + 1)
    return resized(rng.standard_normal(knots, dtype=np.float32).clip(-2.2, 2.2), shape)


def wander(rng: Generator, length: int, scale_px: float, roughness: float = 0.45) -> Field:
    """A curve of about unit variance, with two finer octaves weighted by `roughness`."""
    weights = [roughness**octave for octave in range(3)]
    octaves = [
        weight * smooth_noise(rng, (1, length), 1, max(scale_px / 2.7**octave, 1))[0]
        for octave, weight in enumerate(weights)
    ]
    return as_field(np.sum(octaves, axis=0) / math.hypot(*weights))


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def random_sign(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1
