"""Cuts each step's crops. They are the same crops whether or not they are cut ahead."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from numpy.random import Generator

from pipeline.detect.cores import usable_cores
from pipeline.detect.yolo.child.lanes import LANE_COUNT, Share
from pipeline.detect.yolo.crops.warping import Crop

STEPS_AHEAD = 4


def batches(
    draw: Callable[[Generator], Crop], batch: int, steps: int, rng: Generator
) -> Iterator[list[Share]]:
    """For each step, each lane's share, which the lane cuts when it needs it."""

    def cut(own: Generator) -> list[Crop]:
        return [draw(own) for _ in range(batch // LANE_COUNT)]

    for _ in range(steps):
        yield [partial(cut, own) for own in rng.spawn(LANE_COUNT)]


def cut_ahead(steps: Iterator[list[Share]]) -> Iterator[list[Share]]:
    """Other threads cut the next steps' crops, so that a GPU doesn't wait for them."""
    waiting: deque[list[Share]] = deque()
    with ThreadPoolExecutor(min(usable_cores(), STEPS_AHEAD), "crops") as cutters:
        for shares in steps:
            waiting.append([cutters.submit(share).result for share in shares])
            if len(waiting) > STEPS_AHEAD:
                yield waiting.popleft()
        yield from waiting
