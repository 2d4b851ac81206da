"""Applies a trained run to files that are in no project."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline import detect, films
from pipeline.boxes import Detection
from pipeline.detect.onnx.model import Procedure, packed
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from weldweb.experiments.detectors import finder_of
from weldweb.experiments.models import Run
from weldweb.experiments.weights import local_weights


def trained_run(run_id: int) -> Run:
    run = Run.objects.filter(pk=run_id).first()
    if run is None:
        raise InputError(f"There is no run {run_id}.")
    if not run.weights:
        raise InputError(f"Run {run_id} has not finished training.")
    return run


def procedure_of(run: Run, threshold: float | None = None) -> Procedure:
    polarities = Counter(run.study.snapshot.films.values_list("polarity", flat=True))
    usual: films.Polarity = "inverted" if polarities["inverted"] > polarities["film"] else "film"
    return Procedure(run.frozen_recipe, run.study.bead_crop, usual, threshold)


def detect_in_files(
    run: Run, files: Sequence[SourceFile], polarity: films.Polarity | None, monitor: detect.Monitor
) -> list[tuple[str, list[Detection]]]:
    """Each film's name and detections. Where polarity is in doubt, it is the run's films'."""
    find, procedure, found = finder_of(run, monitor), procedure_of(run), []
    for done, (name, decoded) in enumerate(_frames(files)):
        monitor.progress(min(done / len(files), 1), f"Searching {name}", None)
        found.append((name, find(*procedure.picture_of(decoded, polarity))))
    return found


def as_onnx(run: Run, threshold: float | None) -> bytes:
    """The run as a file that `pipeline.detect.Model` opens."""
    try:
        with local_weights(run) as weights:
            network = detect.detector_named(run.study.detector).onnx_of(
                weights, detect.PrintedLog()
            )
    except detect.TrainingError as error:
        raise InputError(str(error)) from error
    return packed(network, run.settings, procedure_of(run, threshold))


def _frames(files: Sequence[SourceFile]) -> Iterator[tuple[str, films.DecodedFilm]]:
    namesakes = Counter(file.path.name for file in files)
    for file in files:
        try:
            with file.open() as stream:
                count = films.frame_count(stream)
                for frame in range(count):
                    path = file.path.with_name(file.frame_name(frame, count))
                    name = path.name if namesakes[file.path.name] == 1 else str(path)
                    yield name, films.decode(stream, frame)
        except InputError as error:
            raise InputError(f"{file.path}: {error}") from error
