"""How well linear labels are told from round ones: `python -m benchmarks.shapes GDXRAY_FOLDER`."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from pipeline import films
from pipeline.boxes import Box
from pipeline.metrics.shape import MOST_ROUND_ASPECT, is_plainly_linear, looks_linear
from pipeline.preprocess import RECIPES, Stages


def judged(film: Path, mask: Path) -> Iterator[tuple[bool, bool]]:
    """For each label that its box doesn't settle, whether it is linear and whether it looks so."""
    with film.open("rb") as stream:
        raw = Stages.of_file(films.decode(stream), "film", None).apply(RECIPES["raw"])[..., 0]
    with mask.open("rb") as stream:
        outlined = (films.decode(stream).pixels > 0).astype(np.uint8)
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(outlined)
    for number, (x, y, width, height, _) in enumerate(stats.tolist()[1:], 1):
        if not is_plainly_linear(box := Box(x, y, width, height), "defect"):
            points = np.argwhere(numbers[y : y + height, x : x + width] == number)
            breadth, length = np.sqrt(12 * np.linalg.eigvalsh(np.cov(points.T, bias=True)) + 1)
            yield bool(length > MOST_ROUND_ASPECT * breadth), looks_linear(raw, box, is_dark=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print("| Films | Linear, and taken for it | Round, and taken for linear |\n|---|---|---|")
    for splits in (["train", "val"], ["test"]):
        paths = [path for split in splits for path in (folder / "images" / split).iterdir()]
        counts = Counter(each for p in paths for each in judged(p, folder / "masks" / p.name))
        cells = (
            f"{counts[t, True]} of {counts[t, True] + counts[t, False]}" for t in (True, False)
        )
        print(f"| {' and '.join(splits)} | {' | '.join(cells)} |")
