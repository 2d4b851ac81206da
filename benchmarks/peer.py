"""Stock Ultralytics, given what an engineer would give it: tiles, at a scale that suits them."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from benchmarks.datasets import Film, FilmSet
from pipeline.boxes import Label
from pipeline.detect import PrintedLog
from pipeline.detect.cores import usable_cores
from pipeline.detect.onnx.adding import Stated, from_weights
from pipeline.detect.tiling import tile_grid
from pipeline.detect.views import Framing, Pixels, cut, view_of, working_scale
from pipeline.detect.yolo.process import child_environment
from pipeline.pictures import encode_png
from pipeline.preprocess import RECIPES

TILE_PX = 192
EMPTY_TILE_SHARE = 0.15
"""Of the tiles with no label, this many are kept."""
LEAST_VISIBLE_SHARE = 0.3


def trained_peer(given: FilmSet, seconds: float, seed: int, folder: Path) -> bytes:
    """As a file that `Model` opens, so that its tiles are joined as well as ours."""
    films, rng = given.split("train"), np.random.default_rng(seed)
    scale = working_scale(label for film in films for label in film.labels)
    tiles = (tile for film in films for tile in _tiles(film, scale))
    kept = [tile for tile in tiles if tile[1] or rng.random() < EMPTY_TILE_SHARE]
    for number, (pixels, labels) in enumerate(kept):
        # It insists on validation pictures, though it is told not to spend time on them.
        for split in ("train", "val") if number == 0 else ("train",):
            _write(folder / "images" / split / f"{number}.png", encode_png(pixels))
            _write(folder / "labels" / split / f"{number}.txt", _as_yolo(labels).encode())
    manifest = {"train": "images/train", "val": "images/val", "names": given.class_names}
    (folder / "data.yaml").write_text(yaml.safe_dump(manifest))
    arguments = map(str, (folder, TILE_PX, seconds, seed))
    subprocess.run(
        [sys.executable, "-m", "benchmarks.stock_yolo", *arguments],
        env=child_environment(folder) | {"OMP_NUM_THREADS": str(usable_cores())},
        stdout=sys.stderr,
        check=True,
    )
    stated = Stated(RECIPES["raw"], scale, TILE_PX)
    return from_weights(folder / "train" / "weights" / "last.pt", PrintedLog(), stated)


def _tiles(film: Film, scale: float) -> Iterator[tuple[Pixels, list[Label]]]:
    view = view_of(film.stages.apply(RECIPES["raw"]), None, Framing(TILE_PX, scale), film.labels)
    for tile in tile_grid(view.frame, TILE_PX).values():
        labels = [
            Label(inside.shifted(-tile.x, -tile.y), class_index)
            for box, class_index in view.labels
            if (inside := box.clipped(tile))
            and inside.area
            >= LEAST_VISIBLE_SHARE * min(box.width, TILE_PX) * min(box.height, TILE_PX)
        ]
        yield cut(view.pixels, tile), labels


def _as_yolo(labels: Sequence[Label]) -> str:
    shares = [(kind, box.scaled(1 / TILE_PX, 1 / TILE_PX)) for box, kind in labels]
    return "".join(
        f"{kind} {box.centre[0]} {box.centre[1]} {box.width} {box.height}\n" for kind, box in shares
    )


def _write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
