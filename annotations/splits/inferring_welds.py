"""Infers which films show one weld, from their tags, names and pictures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from pipeline.films.likeness import Step, steps_between
from pipeline.formats.finder import stem_of
from pipeline.text import fold

# Roboflow adds this to each augmented copy of a picture.
COPY_MARK = re.compile(r"_(png|jpe?g|bmp|tiff?)\.rf\.[0-9a-f]+$")
NUMBERED = re.compile(r"(.*?)(?<!\d)(\d{1,18})(\D{0,2})")
ONE_RIG = 0.6
"""The least likeness of pictures that one set-up could have taken."""
VIDEO = Step(likeness=0.8, exposure_change=0.045)
"""What most steps of a video keep within, however thinly it is sampled."""
VIDEO_SHARE = 0.75
DRIFTING_VIDEO = Step(likeness=0.95, exposure_change=0.1)
"""Its exposure may change more where its shape holds better."""
NEXT_FRAME = Step(likeness=0.98, exposure_change=0.1)
"""Neighbours that are so alike are joined even in a series that is no video."""
ONE_SCENE = Step(likeness=ONE_RIG, exposure_change=0.15)
LEAST_TELLING_SERIES = 3
BLOCKS = 10


class Clues(NamedTuple):
    id: int
    name: str
    component_id: str
    size_px: tuple[int, int]
    summary: bytes


def infer_groups(films: Sequence[Clues]) -> Iterator[list[Clues]]:
    """Groups may overlap. In doubt it joins: a weld too many only widens the intervals."""
    components, originals = defaultdict(list), defaultdict(list)
    for film in films:
        stem = fold(stem_of(PurePosixPath(film.name)))
        components[fold(film.component_id)].append(film)
        if COPY_MARK.search(stem):
            originals[COPY_MARK.sub("", stem)].append(film)
    components.pop("", None)
    yield from originals.values()
    if len(components) >= LEAST_TELLING_SERIES:
        yield from components.values()
    series = list(_series(films))
    for frames, steps in series:
        # One name for most of the films may be a counter, which says nothing about welds.
        if len(frames) <= len(films) / 2 or len(series) >= LEAST_TELLING_SERIES:
            yield frames
        elif sum(map(_could_be_video, steps)) >= VIDEO_SHARE * len(steps):
            yield from _runs(frames, steps, ONE_SCENE, most=1)
        else:
            yield from _runs(frames, steps, NEXT_FRAME, most=len(films) // BLOCKS)


def _series(films: Sequence[Clues]) -> Iterator[tuple[list[Clues], list[Step]]]:
    """Films numbered under one name, of one size and one rough look, and the steps between them."""
    families = defaultdict(list)
    for film in films:
        stem = COPY_MARK.sub("", fold(stem_of(PurePosixPath(film.name))))
        if numbered := NUMBERED.fullmatch(stem):
            families[numbered[1], film.size_px].append((int(numbered[2]), numbered[3], film))
    for family in families.values():
        if len(family) > 1:
            frames = [film for *_, film in sorted(family)]
            steps = steps_between([frame.summary for frame in frames])
            if median(step.likeness for step in steps) >= ONE_RIG:
                yield frames, steps


def are_next_frames(summary: bytes, other: bytes) -> bool:
    """Whether two pictures are as alike as neighbours in a video."""
    return _keeps_within(steps_between([summary, other])[0], NEXT_FRAME)


def _could_be_video(step: Step) -> bool:
    return _keeps_within(step, VIDEO) or _keeps_within(step, DRIFTING_VIDEO)


def _keeps_within(step: Step, limit: Step) -> bool:
    return step.likeness >= limit.likeness and step.exposure_change <= limit.exposure_change


def _runs(frames: list[Clues], steps: list[Step], limit: Step, most: int) -> Iterator[list[Clues]]:
    """Joins neighbours within the limit, and then the likest others, up to `most` films."""
    start_of, end_of = list(range(len(frames))), list(range(len(frames)))
    is_close = [_keeps_within(step, limit) for step in steps]
    for gap in sorted(range(len(steps)), key=lambda gap: (not is_close[gap], -steps[gap].likeness)):
        start, end = start_of[gap], end_of[gap + 1]
        if is_close[gap] or end - start < most:
            end_of[start], start_of[end] = end, start
    start = 0
    while start < len(frames):
        yield frames[start : end_of[start] + 1]
        start = end_of[start] + 1
