"""Guesses which films show one weld, from their tags, names and pictures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from pipeline.films.likeness import outline_likeness
from pipeline.formats.finder import stem_of
from pipeline.formats.sources import fold

# Roboflow adds this to each augmented copy of a picture.
COPY_MARK = re.compile(r"_(png|jpe?g|bmp|tiff?)\.rf\.[0-9a-f]+$")
NUMBERED = re.compile(r"(.*?)(?<!\d)(\d{1,18})(\D{0,2})")
ONE_RIG = 0.5
NEXT_FRAME = 0.97
LEAST_TELLING_SERIES = 3
BLOCKS = 10


class Clues(NamedTuple):
    id: int
    name: str
    component_id: str
    size_px: tuple[int, int]
    summary: bytes


def guess_groups(films: Sequence[Clues]) -> Iterator[list[Clues]]:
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
    for frames, likenesses in series:
        # One name for most of the films is a scanner's counter, and says nothing about welds.
        if len(frames) > len(films) / 2 and len(series) < LEAST_TELLING_SERIES:
            yield from _blocks(frames, likenesses, max(1, len(films) // BLOCKS))
        else:
            yield frames


def _series(films: Sequence[Clues]) -> Iterator[tuple[list[Clues], list[float]]]:
    """Films numbered under one name, of one size and one rough look, and how alike each two are."""
    families = defaultdict(list)
    for film in films:
        stem = COPY_MARK.sub("", fold(stem_of(PurePosixPath(film.name))))
        if numbered := NUMBERED.fullmatch(stem):
            families[numbered[1], film.size_px].append((int(numbered[2]), numbered[3], film))
    for family in families.values():
        frames = [film for *_, film in sorted(family)]
        likenesses = [outline_likeness(a.summary, b.summary) for a, b in pairwise(frames)]
        if likenesses and median(likenesses) >= ONE_RIG:
            yield frames, likenesses


def _blocks(frames: list[Clues], likenesses: list[float], most: int) -> Iterator[list[Clues]]:
    """Joins the likest neighbours first, up to `most` films. Near-identical ones always join."""
    start_of, end_of = list(range(len(frames))), list(range(len(frames)))
    for gap in sorted(range(len(likenesses)), key=lambda gap: -likenesses[gap]):
        start, end = start_of[gap], end_of[gap + 1]
        if likenesses[gap] >= NEXT_FRAME or end - start < most:
            end_of[start], start_of[end] = end, start
    start = 0
    while start < len(frames):
        yield frames[start : end_of[start] + 1]
        start = end_of[start] + 1
