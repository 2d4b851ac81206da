import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pipeline.boxes import Detection
from pipeline.detect import Monitor, TrainingError
from pipeline.detect.indications import SPECK_MM, Searcher, indication_classes
from pipeline.detect.onnx.record import LEAST_MM_PER_PX, MOST_MM_PER_PX
from pipeline.errors import InputError
from pipeline.films import Polarity
from pipeline.formats import Note, SourceFile, local_files
from pipeline.formats.coco_results import results_content
from pipeline.formats.sorting import films_to_search
from weldweb.assistance.promotions import frozen_threshold
from weldweb.cli.output import check_output_file, print_json, print_skipped, print_table
from weldweb.experiments.detection import detect_in_files, searcher_of, trained_run
from weldweb.library.catalogue import find_model
from weldweb.library.files import open_model
from weldweb.terminal import ProgressLine, messages

MAX_NAMED = 5
MOST_SPECK_MM = 5


class ProgressOnly(ProgressLine):
    def log(self, line: str) -> None:
        """Detection has no log to keep."""


def run(
    paths: list[Path],
    output: Path,
    *,
    run_id: int | None = None,
    model_name: str | None = None,
    polarity: Polarity | Literal["auto"] = "auto",
    threshold: str = "0",
    mm_per_px: float | None = None,
    indications: bool = False,
    speck_mm: float | None = None,
    as_json: bool = False,
) -> None:
    if (run_id is None) == (model_name is None):
        raise InputError("Give either --run ID or --model NAME, such as --model starter.")
    if mm_per_px is not None and not LEAST_MM_PER_PX <= mm_per_px <= MOST_MM_PER_PX:
        raise InputError(
            f"--mm-per-px is from {LEAST_MM_PER_PX} to {MOST_MM_PER_PX}, and not {mm_per_px}."
        )
    if indications:
        speck_mm = _speck_mm(speck_mm, threshold)
    elif speck_mm is not None:
        raise InputError("--speck-mm goes with --indications.")
    stated_score = None if threshold == "frozen" else _score(threshold)
    files, left_out = _films_among(paths)
    check_output_file(output, paths)
    try:
        with ProgressOnly() as line:
            if run_id is None:
                searcher, least_score = _open_model(str(model_name), stated_score)
            else:
                searcher, least_score = _open_run(run_id, stated_score, line)
            known = None if polarity == "auto" else polarity
            found = detect_in_files(searcher, files, known, line, mm_per_px, speck_mm)
    except TrainingError as error:
        raise InputError(str(error)) from error
    kept = [(name, [d for d in detections if d.score >= least_score]) for name, detections in found]
    names = indication_classes(searcher.class_names) if indications else searcher.class_names
    results = results_content(names, kept)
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
    if left_out:
        named = ", ".join(str(note.path) for note in left_out[:MAX_NAMED])
        raise InputError(f"Not searched: {named}{' and more' * (len(left_out) > MAX_NAMED)}.")


def _speck_mm(stated: float | None, threshold: str) -> float:
    if threshold == "frozen":
        raise InputError(
            "A frozen threshold was chosen for the model's own scores, which are not those of "
            "indications. With --indications, give a score, such as --threshold 0.3."
        )
    if stated is not None and not 0 <= stated <= MOST_SPECK_MM:
        raise InputError(f"--speck-mm is from 0 to {MOST_SPECK_MM}, and not {stated}.")
    return SPECK_MM if stated is None else stated


def _open_run(run_id: int, score: float | None, monitor: Monitor) -> tuple[Searcher, float]:
    """With the least score to keep, which is the frozen threshold unless one is given."""
    trained = trained_run(run_id)
    least_score = frozen_threshold(trained) if score is None else score
    return searcher_of(trained, monitor), least_score


def _open_model(name: str, score: float | None) -> tuple[Searcher, float]:
    model = open_model(find_model(name))
    least_score = model.procedure.threshold if score is None else score
    if least_score is None:
        raise InputError(
            f"The model {name} has no frozen threshold, as only a run that was promoted before it "
            "was shared or downloaded has one. Give a score, such as --threshold 0.25."
        )
    return model.searcher, least_score


def _films_among(paths: list[Path]) -> tuple[list[SourceFile], list[Note]]:
    """The films, and the files that may be films but can't be searched. Names all that is left."""
    films, unused, left_out = films_to_search(local_files(paths))
    for note in left_out:
        messages.print(f"not searched: {note.place}: {note.message}")
    print_skipped(unused)
    if not films:
        raise InputError("No films were found.")
    return films, left_out


def _score(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise InputError(f"--threshold is a score from 0 to 1, or frozen, and not {text!r}.")


def _suspicion(film: tuple[str, list[Detection]]) -> dict[str, Any]:
    name, detections = film
    top_score = max((each.score for each in detections), default=None)
    return {"file_name": name, "detections": len(detections), "top_score": top_score}
