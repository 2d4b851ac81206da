"""A plain simulated weld at 0.08 mm a pixel, on which tests draw what they need."""

import cv2
import numpy as np

MM_PER_PX = 0.08
BEAD_ROW = 230


def sound_weld(width=900, seed=0):
    rows = np.arange(380)[:, None]
    bead = 90 * np.maximum(1 - ((rows - BEAD_ROW) / 85) ** 2, 0)
    grain = cv2.GaussianBlur(np.random.default_rng(seed).normal(0, 3, (380, width)), (0, 0), 0.5)
    return (70 + bead + grain).astype(np.float32)


def with_marks(film, draw, contrast):
    """`draw` paints with 255 on a black picture."""
    marks = np.zeros(film.shape, np.uint8)
    draw(marks)
    return film + contrast * cv2.GaussianBlur(marks / np.float32(255), (0, 0), 0.9)


def with_spot(film, x, radius, contrast=-22, y=BEAD_ROW):
    return with_marks(film, lambda marks: cv2.circle(marks, (x, y), radius, 255, -1), contrast)


def with_line(film, points, contrast=-22):
    line = [np.array(points, np.int32)]
    return with_marks(film, lambda marks: cv2.polylines(marks, line, False, 255, 2), contrast)


def with_letters(film, x, y):
    return with_marks(film, lambda marks: cv2.putText(marks, "A80", (x, y), 0, 3, 255, 9), 150)


def eight_bit(film):
    return film.clip(0, 255).round().astype(np.uint8)
