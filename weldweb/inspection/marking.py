"""A film's picture with its indications boxed and numbered, for print."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from annotations.films.pictures import crop_round, film_layer
from annotations.models import Film
from pipeline.boxes import Box
from pipeline.films import apply_window, level_count

PAGE_WIDTH_PX = 1800
MOST_HEIGHT_PX = 1700
# A longer film is cut into strips, or its pores would be too small to see.
LONGEST_STRIP = 3
MOST_STRIPS = 6
MARK_COLOUR, IGNORED_COLOUR = (255, 210, 0), (120, 200, 255)
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.8

Picture = NDArray[np.uint8]


def marked_strips(film: Film, boxes: Sequence[Box], ignored: Sequence[Box]) -> Iterator[Picture]:
    """From left to right. The boxes are numbered from 1."""
    count = min(math.ceil(film.width / film.height / LONGEST_STRIP), MOST_STRIPS)
    zoom = min(count * PAGE_WIDTH_PX / film.width, MOST_HEIGHT_PX / film.height)
    picture = _scaled(film, zoom)
    for box in ignored:
        _outline(picture, box.scaled(zoom, zoom), IGNORED_COLOUR)
    taken = np.zeros(picture.shape[:2], bool)
    for box in boxes:
        _outline(picture, box.scaled(zoom, zoom), MARK_COLOUR)
    for number, box in enumerate(boxes, 1):
        _number(picture, taken, box.scaled(zoom, zoom), str(number))
    for left, right in pairwise(np.linspace(0, picture.shape[1], count + 1).astype(int)):
        yield picture[:, left:right]


def close_up(film: Film, box: Box) -> Picture:
    return crop_round(film_layer(film), box, film.window, stretch=True)


def _scaled(film: Film, zoom: float) -> Picture:
    level = min(max(int(-math.log2(zoom)), 0), level_count(film.width, film.height) - 1)
    grey = apply_window(film_layer(film, level), film.window)
    size = max(round(film.width * zoom), 1), max(round(film.height * zoom), 1)
    scaled = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(scaled, cv2.COLOR_GRAY2RGB), np.uint8)


def _outline(picture: Picture, box: Box, colour: tuple[int, int, int]) -> None:
    """Outside the box, so that it covers none of a small defect."""
    corners = (int(box.x) - 2, int(box.y) - 2), (int(box.right) + 2, int(box.bottom) + 2)
    cv2.rectangle(picture, *corners, colour, 2)


def _number(picture: Picture, taken: NDArray[np.bool_], box: Box, text: str) -> None:
    """Takes the nearest free place above or below the box, with a line back to it."""
    (width, height), _ = cv2.getTextSize(text, FONT, FONT_SCALE, 1)
    width, height = width + 4, height + 6
    middle = int(box.centre[0])
    left = max(min(middle - width // 2, picture.shape[1] - width), 0)
    tops = [
        top
        for gap in range(6, picture.shape[0], height + 2)
        for top in (int(box.y) - gap - height, int(box.bottom) + gap)
        if 0 <= top <= picture.shape[0] - height
    ]
    free = (top for top in tops if not taken[top : top + height, left : left + width].any())
    top = next(free, int(box.y))
    taken[top : top + height, max(left - 2, 0) : left + width + 2] = True
    edge = int(box.y) - 2 if top < box.y else int(box.bottom) + 2
    cv2.line(picture, (middle, edge), (middle, top + height * (top < box.y)), MARK_COLOUR)
    picture[top : top + height, left : left + width] = 0
    origin = left + 2, top + height - 3
    cv2.putText(picture, text, origin, FONT, FONT_SCALE, MARK_COLOUR, 1, cv2.LINE_AA)
