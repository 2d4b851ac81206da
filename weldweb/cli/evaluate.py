from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from pipeline.errors import InputError
from pipeline.formats import SourceFile
from pipeline.formats.coco_results import hints_on_ids, pair_with_truth, read_results, read_truth
from pipeline.metrics import score
from weldweb.cli.output import print_json, print_table
from weldweb.terminal import messages


@contextmanager
def _reading(path: Path) -> Iterator[SourceFile]:
    file = SourceFile.on_disk(path)
    try:
        yield file
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def run(truth_path: Path, predictions_path: Path, as_json: bool) -> None:
    with _reading(truth_path) as file:
        truth = read_truth(file)
    with _reading(predictions_path) as file:
        results = read_results(file)
        films = pair_with_truth(truth, results)
    scores = score(truth.class_names, films)
    for hint in hints_on_ids(results, films, scores):
        messages.print(hint)
    if as_json:
        print_json(asdict(scores))
        return
    rows: list[list[object]] = [
        [name, own.labels, own.detections, own.ap50, own.ap50_95]
        for name, own in scores.classes.items()
    ]
    rows.append(["mean", "", "", scores.map50, scores.map50_95])
    print_table(["class", "labels", "detections", "AP50", "AP50-95"], rows)
