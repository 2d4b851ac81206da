import json
from pathlib import Path
from typing import Literal

from pipeline.detect import EpochRecord, TrainingError
from pipeline.errors import InputError
from pipeline.films import Polarity
from pipeline.formats import local_files, read_dataset
from pipeline.formats.coco_results import results_content
from pipeline.formats.finder import PICTURE_SUFFIXES
from weldweb.cli.output import ProgressLine, check_output_file, messages, print_json
from weldweb.experiments.detection import detect_in_files, trained_run


class ProgressOnly(ProgressLine):
    def log(self, line: str) -> None:
        """Detection has no log to keep."""

    def epoch(self, record: EpochRecord) -> None:
        """Nor does it have epochs."""


def run(
    paths: list[Path],
    run_id: int,
    output: Path,
    polarity: Polarity | Literal["auto"],
    threshold: float,
    as_json: bool,
) -> None:
    trained = trained_run(run_id)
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
    kept = [(name, [d for d in detections if d.score >= threshold]) for name, detections in found]
    results = results_content(trained.study.snapshot.class_names, kept)
    output.write_text(json.dumps(results))
    if as_json:
        print_json({"file": str(output), "films": len(found), "detections": len(results)})
    else:
        print(f"Films: {len(found)}. Detections written to {output}: {len(results)}.")
