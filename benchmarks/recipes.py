"""How many labelled defects each recipe weakens, and its time beside the paper's steps in OpenCV.

python -m benchmarks.recipes --film gdxray --inverted steel-pipe --simulated
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from statistics import median

import cv2
import numpy as np

from benchmarks.datasets import FilmSet, add_set_options, chosen_sets
from benchmarks.timing import timed
from pipeline.metrics import looks_dark, measure_contrast
from pipeline.preprocess import RECIPES, Stages

COMPARED = ("raw", "typical", "proposed", "residual")


def print_contrasts(given: FilmSet) -> None:
    measured = defaultdict(list)
    for film in given.films:
        pictures = {name: film.stages.apply(RECIPES[name]) for name in COMPARED}
        for box, _ in film.labels:
            is_dark = looks_dark(film.stages.film, box) is not False
            for name, picture in pictures.items():
                channel = picture[..., RECIPES[name].channel_for(is_dark)]
                measured[name].append(measure_contrast(channel, box, is_dark))
    print("| Recipe | Levels 1, 2, 3 | Median contrast to noise | Weakened | Erased |")
    print("|---" * 5 + "|")
    for name, own in measured.items():
        levels = Counter(each.level for each in own)
        pairs = list(zip(own, measured["raw"], strict=True))
        weakened = sum(after.is_weakened_from(before) for after, before in pairs)
        erased = sum(after.is_erased_from(before) for after, before in pairs)
        print(
            f"| {name} | {levels[1]}, {levels[2]}, {levels[3]} "
            f"| {median(each.to_noise for each in own):.1f} "
            f"| {weakened} ({weakened / len(own):.1%}) | {erased} |"
        )


def proposed_in_opencv(film: np.ndarray) -> np.ndarray:
    denoised = cv2.fastNlMeansDenoising(cv2.createCLAHE(2.0, (8, 8)).apply(film), None, 5, 7, 21)
    return np.dstack([film, np.minimum(denoised, 127), np.maximum(denoised, 128)])


def print_times(given: FilmSet) -> None:
    film = max((each.stages.film for each in given.films), key=np.size)
    _, slow = timed(partial(proposed_in_opencv, film))
    print(f"\n{film.shape[1]} × {film.shape[0]} px: proposed in OpenCV {slow:.3f} s")
    for name in "proposed", "residual":
        _, seconds = timed(lambda recipe=RECIPES[name]: Stages(film).apply(recipe))
        print(f"  {name} {seconds:.3f} s, {slow / seconds:.1f}× as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_set_options(parser)
    for title, read in chosen_sets(parser.parse_args()).items():
        print(f"\n{title}\n")
        given = read()
        print_contrasts(given)
        print_times(given)


if __name__ == "__main__":
    main()
