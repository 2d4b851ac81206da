import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pipeline.boxes import Detection
from pipeline.detect import Monitor, TrainingError
from pipeline.detect.indications import (
    MOST_SPECK_MM,
    OUTDATED,
    SPECK_MM,
    Searcher,
    indication_classes,
    is_outdated,
)
from pipeline.detect.onnx.record import LEAST_MM_PER_PX, MOST_MM_PER_PX, Frozen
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
    if speck_mm is not None:
        _check_speck_mm(speck_mm, indications, threshold)
    elif indications:
        speck_mm = SPECK_MM
    stated = None if threshold == "frozen" else Frozen(_score(threshold), speck_mm)
    files, left_out = _films_among(paths)
    check_output_file(output, paths)
    try:
        with ProgressOnly() as line:
            if run_id is None:
                searcher, frozen = _open_model(str(model_name), stated)
            else:
                searcher, frozen = _open_run(run_id, stated, line)
            least_score, speck_mm, version = frozen
            if is_outdated(version):
                messages.print(f"warning: {OUTDATED}")
            if indications and speck_mm is None:
                raise InputError(
                    "Its frozen threshold was chosen for the model's own scores, which are not "
                    "those of indications. Promote it again, or give a score, such as "
                    "--threshold 0.3."
                )
            known = None if polarity == "auto" else polarity
            found = detect_in_files(searcher, files, known, line, mm_per_px, speck_mm)
    except TrainingError as error:
        raise InputError(str(error)) from error
    kept = [(name, [d for d in detections if d.score >= least_score]) for name, detections in found]
    names = searcher.class_names if speck_mm is None else indication_classes(searcher.class_names)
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


def _check_speck_mm(speck_mm: float, indications: bool, threshold: str) -> None:
    if not indications:
        raise InputError("--speck-mm goes with --indications.")
    if threshold == "frozen":
        raise InputError("The size of specks is frozen with the threshold. Leave out --speck-mm.")
    if not 0 <= speck_mm <= MOST_SPECK_MM:
        raise InputError(f"--speck-mm is from 0 to {MOST_SPECK_MM}, and not {speck_mm}.")


def _open_run(run_id: int, stated: Frozen | None, monitor: Monitor) -> tuple[Searcher, Frozen]:
    """With what to keep, which is what its promotion shows unless that is stated."""
    trained = trained_run(run_id)
    kept = stated or frozen_threshold(trained)
    return searcher_of(trained, monitor), kept


def _open_model(name: str, stated: Frozen | None) -> tuple[Searcher, Frozen]:
    model = open_model(find_model(name))
    if stated:
        return model.searcher, stated
    own = model.procedure
    if own.threshold is None:
        raise InputError(
            f"The model {name} has no frozen threshold, as only a run that was promoted before it "
            "was shared or downloaded has one. Give a score, such as --threshold 0.25."
        )
    return model.searcher, Frozen(own.threshold, own.speck_mm, own.indications_version)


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
