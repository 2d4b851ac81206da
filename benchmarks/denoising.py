"""Our denoiser beside OpenCV's, on a film after CLAHE.

python -m benchmarks.denoising FILM
"""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.timing import timed
from pipeline import films
from pipeline.preprocess import Recipe, Stages, denoise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("film", type=Path)
    with parser.parse_args().film.open("rb") as stream:
        decoded = films.decode(stream)
    image = Stages.of_file(decoded, "film").apply(Recipe("clahe"))[..., 0].copy()
    print(f"{image.shape[1]} × {image.shape[0]} px, {cv2.getNumThreads()} threads\n")
    print("| h | OpenCV | weldweb | Faster by | Pixels that differ |\n|---|---|---|---|---|")
    for h in (3, 5, 10):
        theirs, slow = timed(partial(cv2.fastNlMeansDenoising, image, None, h, 7, 21))
        ours, fast = timed(partial(denoise, image, h))
        print(
            f"| {h} | {slow:.2f} s | {fast:.2f} s | {slow / fast:.1f}× | {np.sum(ours != theirs)} |"
        )


if __name__ == "__main__":
    main()
