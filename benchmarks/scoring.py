"""Our scorer beside pycocotools and hotcoco, and the bootstrap, on 100,000 detections.

python -m benchmarks.scoring
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import hotcoco
import numpy as np
from pycocotools import coco, cocoeval

from benchmarks.timing import timed
from pipeline.formats import SourceFile
from pipeline.formats.coco_results import pair_with_truth, read_results, read_truth
from pipeline.metrics import rank, resampled_ap50, score, weld_draws

FILMS, LABELS_EACH, DETECTIONS_EACH, CLASSES = 1000, 10, 100, ("black", "white")


def write_files(folder: Path) -> tuple[Path, Path]:
    random = np.random.default_rng(0)
    annotations, results = [], []
    for film in range(1, FILMS + 1):
        shape = (DETECTIONS_EACH, 2)
        boxes = np.hstack([random.uniform(0, [4000, 500], shape), random.uniform(8, 60, shape)])
        for index, box in enumerate(boxes):
            own = {"image_id": film, "category_id": 1 + index % 2}
            is_label = index < LABELS_EACH
            if is_label:
                label = {"bbox": box.tolist(), "area": box[2] * box[3], "iscrowd": 0}
                annotations.append(own | label | {"id": len(annotations) + 1})
            found = np.abs(box + random.normal(0, 2, 4)).tolist()
            results.append(own | {"bbox": found, "score": random.beta(1 + 4 * is_label, 3)})
    truth = {
        "info": {},
        "images": [{"id": film, "width": 4100, "height": 600} for film in range(1, FILMS + 1)],
        "categories": [{"id": id, "name": name} for id, name in enumerate(CLASSES, 1)],
        "annotations": annotations,
    }
    (folder / "truth.json").write_text(json.dumps(truth))
    (folder / "found.json").write_text(json.dumps(results))
    return folder / "truth.json", folder / "found.json"


def time_peer(load: Any, evaluator: Any, truth_path: Path, found_path: Path) -> tuple[float, float]:
    """With the peer's usual settings, which also score three size ranges."""
    truth, _ = timed(lambda: load(str(truth_path)), 1)
    found, _ = timed(lambda: truth.loadRes(str(found_path)), 1)

    def evaluate() -> float:
        evaluation = evaluator(truth, found, "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        return float(np.asarray(evaluation.eval["precision"])[0, :, :, 0, -1].mean())

    return timed(evaluate, 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        truth, found = write_files(Path(folder))
        files = SourceFile.on_disk(truth), SourceFile.on_disk(found)
        films = pair_with_truth(read_truth(files[0]), read_results(files[1]))
        results = {
            "weldweb": timed(lambda: score(CLASSES, films).map50),
            "pycocotools": time_peer(coco.COCO, cocoeval.COCOeval, truth, found),
            "hotcoco": time_peer(hotcoco.COCO, hotcoco.COCOeval, truth, found),
        }
    print("| Scorer | mAP50 | Seconds, files already read |\n|---|---|---|")
    for name, (figure, seconds) in results.items():
        print(f"| {name} | {figure:.6f} | {seconds:.2f} |")
    draws = weld_draws(FILMS)
    _, seconds = timed(lambda: resampled_ap50(rank(len(CLASSES), films), range(FILMS), draws))
    print(f"\n{len(draws):,} resamples of {FILMS:,} welds, matching included: {seconds:.2f} s")


if __name__ == "__main__":
    main()
