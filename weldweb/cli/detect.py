import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pipeline.boxes import Detection
from pipeline.detect import TrainingError
from pipeline.errors import InputError
from pipeline.films import Polarity
from pipeline.formats import local_files, read_dataset
from pipeline.formats.coco_results import results_content
from pipeline.formats.finder import PICTURE_SUFFIXES
from weldweb.assistance.promotions import frozen_threshold
from weldweb.cli.output import ProgressLine, check_output_file, messages, print_json, print_table
from weldweb.experiments.detection import detect_in_files, trained_run


class ProgressOnly(ProgressLine):
    def log(self, line: str) -> None:
        """Detection has no log to keep."""


def run(
    paths: list[Path],
    run_id: int,
    output: Path,
    polarity: Polarity | Literal["auto"],
    threshold: str,
    as_json: bool,
) -> None:
    trained = trained_run(run_id)
    least_score = frozen_threshold(trained) if threshold == "frozen" else _score(threshold)
    dataset = read_dataset(local_files(paths))
    # A film that is silently left out would pass for a clean one.
    for note in dataset.refused:
        raise InputError(f"{note.place}: {note.message}")
    if not dataset.pictures:
        raise InputError("No films were found.")
    for note in dataset.skipped:
        if note.path.suffix.lower() in PICTURE_SUFFIXES:
            messages.print(f"skipped: {note.place}: {note.message}")
    check_output_file(output, paths)
    files = list(dataset.pictures.values())
    try:
        with ProgressOnly() as line:
            found = detect_in_files(trained, files, None if polarity == "auto" else polarity, line)
    except TrainingError as error:
        raise InputError(str(error)) from error
    kept = [(name, [d for d in detections if d.score >= least_score]) for name, detections in found]
    results = results_content(trained.study.snapshot.class_names, kept)
    ranked = sorted(map(_suspicion, kept), key=lambda film: -(film["top_score"] or 0))
    if threshold == "frozen":
        places = {film["file_name"]: place for place, film in enumerate(ranked)}
        results.sort(key=lambda entry: places[entry["file_name"]])
    output.write_text(json.dumps(results))
    if as_json:
        counts = {"file": str(output), "films": len(found), "detections": len(results)}
        print_json(counts | {"threshold": least_score, "ranking": ranked})
    else:
        if threshold == "frozen":
            print_table(["Film", "Indications", "Top score"], ([*film.values()] for film in ranked))
        print(f"Films: {len(found)}. Detections written to {output}: {len(results)}.")


def _score(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise InputError(f"--threshold is a score from 0 to 1, or frozen, and not {text!r}.")


def _suspicion(film: tuple[str, list[Detection]]) -> dict[str, Any]:
    name, detections = film
    top_score = max((each.score for each in detections), default=None)
    return {"file_name": name, "detections": len(detections), "top_score": top_score}
