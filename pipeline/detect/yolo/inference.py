"""Runs a network over whole films, tile by tile."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
import torch

from pipeline.boxes import Box, Detection
from pipeline.detect.merging import merge_tiles
from pipeline.detect.messages import DetectionJob, Progress
from pipeline.detect.tiling import tile_grid
from pipeline.detect.views import Framing, View, cut, load_view
from pipeline.detect.yolo.lanes import LANES
from pipeline.detect.yolo.network import Network, as_input, load_network

SCORE_FLOOR = 0.005
PIXELS_PER_BATCH = 2**17


def run_detection(job: DetectionJob, send: Callable[[Progress], None]) -> list[list[Detection]]:
    network = load_network(job.weights)
    framing = Framing(job.settings["tile_px"], job.settings["scale"])
    total = len(job.pictures)
    found = []
    started = time.monotonic()
    for done, picture in enumerate(job.pictures):
        seconds_left = (time.monotonic() - started) / done * (total - done) if done else None
        send(Progress(done / total, f"Searching film {done + 1} of {total}", seconds_left))
        view = load_view(picture, framing)
        found.append(detect_in_view(network, view, framing.tile_px, job.settings["score_floor"]))
    return found


def detect_in_view(
    network: Network, view: View, tile_px: int, score_floor: float
) -> list[Detection]:
    """Detections in film pixels, best first."""
    tiles = tile_grid(view.frame, tile_px)
    windows = list(tiles.values())
    batch = max(1, PIXELS_PER_BATCH // tile_px**2)
    batches = LANES.map(
        lambda start: list(_raw_boxes(network, view, windows[start : start + batch], score_floor)),
        range(0, len(windows), batch),
    )
    found = dict(zip(tiles, chain.from_iterable(batches), strict=True))
    return [
        detection._replace(box=box)
        for detection in merge_tiles(tiles, found)
        if (box := view.to_film(detection.box))
    ]


def _raw_boxes(
    network: Network, view: View, tiles: Sequence[Box], score_floor: float
) -> Iterator[list[Detection]]:
    with torch.no_grad():
        outputs = network(as_input([cut(view.pixels, tile) for tile in tiles], network))[0]
    # An output has a column per anchor: centre, width, height, then a score per class.
    for tile, output in zip(tiles, outputs.cpu().numpy(), strict=True):
        classes, anchors = np.nonzero(output[4:] >= score_floor)
        scores = output[4 + classes, anchors].tolist()
        yield [
            Detection(box, class_index, score)
            for (x, y, width, height), class_index, score in zip(
                output[:4, anchors].T.tolist(), classes.tolist(), scores, strict=True
            )
            if (
                box := Box(tile.x + x - width / 2, tile.y + y - height / 2, width, height).clipped(
                    tile
                )
            )
        ]
