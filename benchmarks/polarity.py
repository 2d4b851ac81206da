"""How often a picture alone tells its polarity, as it is and as field scans come.

python -m benchmarks.polarity DATA --film gdxray round-robin whole-films --inverted steel-pipe

Each picture is altered in film polarity, and then judged both as it is and as its negative.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
from numpy.random import Generator

from pipeline import films
from pipeline.films import Pixels, Polarity

COLUMNS = ("Sure and right", "In doubt", "Sure and wrong")


def as_jpeg(pixels: Pixels, random: Generator) -> Pixels:
    """Reduced to between 600 and 1,600 px, with another gamma, and compressed."""
    zoom = min(1, random.uniform(600, 1600) / max(pixels.shape))
    small = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    levels = (255 * (small / 255) ** random.uniform(0.6, 1.5)).astype(np.uint8)
    _, data = cv2.imencode(".jpg", levels, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(55, 90))])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))


def scanned(pixels: Pixels, random: Generator, level: int) -> Pixels:
    margins = (min(pixels.shape) * random.uniform(0.02, 0.4, (2, 2))).astype(int)
    return as_jpeg(np.pad(pixels, margins, constant_values=level), random)


def photographed(pixels: Pixels, random: Generator) -> Pixels:
    """Askew on an unevenly lit viewer."""
    framed = np.pad(pixels, int(min(pixels.shape) * random.uniform(0.1, 0.5)), constant_values=245)
    height, width = framed.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-5, 5), 1)
    askew = cv2.warpAffine(framed, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    light = 1 - random.uniform(0.05, 0.15) * ((x - 0.3) ** 2 + y**2)
    return as_jpeg(cv2.GaussianBlur((askew * light).astype(np.uint8), (0, 0), 1), random)


def written_on(pixels: Pixels, random: Generator) -> Pixels:
    """Ink takes light away, so it is dark on a scan."""
    ink, side = np.zeros_like(pixels), min(pixels.shape)
    size = side * random.uniform(0.08, 0.16)
    for place, character in enumerate("R2 OK 58"):
        at = (int(side / 5 + size * place), int(0.9 * side + size * random.uniform(-0.1, 0.1)))
        scale = size / 25 * random.uniform(0.85, 1.15)
        cv2.putText(ink, character, at, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, scale, (255,), 1)
    ink = cv2.GaussianBlur(ink, (0, 0), size / 60)
    return as_jpeg((pixels * (1 - ink / 300)).astype(np.uint8), random)


def captioned(pixels: Pixels, random: Generator) -> Pixels:
    pixels, side = pixels.copy(), min(pixels.shape)
    level = int(random.choice([0, 255]))
    at, scale = (side // 20, side // 9), side / random.uniform(350, 700)
    cv2.putText(pixels, "SN 2406 B35 160kV", at, cv2.FONT_HERSHEY_SIMPLEX, scale, (level,), 2)
    return as_jpeg(pixels, random)


def cropped(pixels: Pixels, random: Generator) -> Pixels:
    """A third to two thirds of its length, and at least two thirds of its breadth."""
    height, width = (pixels.shape * random.uniform((0.67, 0.33), (1, 0.67))).astype(int)
    top, left = random.integers(0, np.subtract(pixels.shape, (height, width)) + 1)
    return pixels[top : top + height, left : left + width]


ALTERATIONS: dict[str, Callable[[Pixels, Generator], Pixels]] = {
    "As published": lambda pixels, _: pixels,
    "Small JPEG": as_jpeg,
    "White border": lambda pixels, random: scanned(pixels, random, 255),
    "Black border": lambda pixels, random: scanned(pixels, random, 0),
    "Photographed on a viewer": photographed,
    "Pen marks": written_on,
    "Burned-in caption": captioned,
    "Cropped": cropped,
}


def pictures_in(folder: Path, polarity: Polarity, most: int) -> Iterator[Pixels]:
    """In film polarity and 8 bits, evenly spread over the folder."""
    paths = [path for path in sorted(folder.rglob("*")) if _is_radiograph(path)]
    for path in paths[:: -(-len(paths) // most)]:
        with path.open("rb") as stream:
            decoded = films.decode(stream)
        pixels = films.in_film_polarity(decoded, polarity)
        yield films.apply_window(pixels, films.default_window(pixels, decoded))


def _is_radiograph(path: Path) -> bool:
    if not path.is_file() or path.parent.name == "masks":
        return False
    with path.open("rb") as stream:
        return films.is_film(stream.read(films.HEAD_BYTES))


def outcome(pixels: Pixels, truth: Polarity) -> str:
    inferred = films.infer_polarity(films.DecodedFilm(pixels, 8))
    return COLUMNS[1 if not inferred.sure else 0 if inferred.polarity == truth else 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    for polarity in get_args(Polarity):
        help_text = f"the sets that are in {polarity} polarity"
        parser.add_argument(f"--{polarity}", nargs="+", default=[], help=help_text)
    parser.add_argument("--most", type=int, default=32, help="pictures from each set")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    random = np.random.default_rng(options.seed)
    counts: Counter[tuple[str, str, str]] = Counter()
    for polarity in get_args(Polarity):
        for name in getattr(options, polarity):
            for pixels in pictures_in(options.data / name, polarity, options.most):
                for alteration, alter in ALTERATIONS.items():
                    altered = alter(pixels, random)
                    counts[alteration, "film", outcome(altered, "film")] += 1
                    counts[alteration, "inverted", outcome(255 - altered, "inverted")] += 1
    print("| Pictures |", " | ".join(f"{column} (film, negative)" for column in COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for alteration in ALTERATIONS:
        cells = (
            f"{counts[alteration, 'film', column]}, {counts[alteration, 'inverted', column]}"
            for column in COLUMNS
        )
        print(f"| {alteration} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
