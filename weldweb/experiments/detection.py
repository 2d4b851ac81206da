"""Applies a trained run, or a model, to files that are in no project."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache

from pipeline import detect, films
from pipeline.boxes import Detection
from pipeline.detect.indications import ScaledFinder, Searcher
from pipeline.detect.onnx.model import Procedure, packed
from pipeline.detect.onnx.record import LEAST_MM_PER_PX, MOST_MM_PER_PX, Frozen
from pipeline.detect.views import Pixels
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from weldweb.experiments.detectors import finder_of
from weldweb.experiments.models import Run
from weldweb.experiments.weights import local_weights


def searcher_of(run: Run, monitor: detect.Monitor) -> Searcher:
    names, is_tiled = run.study.snapshot.class_names, run.settings.get("scale") is not None
    find = unmirrored = scaled_finder_of(run, monitor)
    if run.settings.get("flips", 1) > 1:
        twin = copy(run)
        twin.settings = run.settings | {"flips": 1}
        unmirrored = scaled_finder_of(twin, monitor)
    return Searcher(names, procedure_of(run), find, unmirrored, is_tiled)


def trained_run(run_id: int) -> Run:
    run = Run.objects.filter(pk=run_id).first()
    if run is None:
        raise InputError(f"There is no run {run_id}.")
    if not run.weights:
        raise InputError(f"Run {run_id} has not finished training.")
    return run


def procedure_of(run: Run, frozen: Frozen | None = None) -> Procedure:
    polarities = Counter(run.study.snapshot.films.values_list("polarity", flat=True))
    usual: films.Polarity = "inverted" if polarities["inverted"] > polarities["film"] else "film"
    learnt, fixed = run.settings.get("mm_per_px"), frozen._asdict() if frozen else {}
    return Procedure(run.frozen_recipe, run.study.bead_crop, usual, mm_per_px=learnt, **fixed)


def scaled_finder_of(run: Run, monitor: detect.Monitor) -> ScaledFinder:
    """A run that has recorded its films' scale resamples others to it, as its ONNX file does."""
    as_trained, procedure = finder_of(run, monitor), procedure_of(run)
    as_file = cache(lambda: detect.Model(as_onnx(run, None)))

    def find(picture: Pixels, region: films.Region | None, mm: float | None) -> list[Detection]:
        if procedure.zoom_for(mm) == 1:
            return as_trained(picture, region)
        return as_file().find(picture, region, mm)

    return find


def learnt_scale(run: Run) -> dict[str, list[float]]:
    """For a newly trained run's settings: the range of its films' mm per pixel, if all have one.

    It spans validation and test films too, so that each is searched later as it was scored.
    """
    scales = list(run.study.snapshot.films.values_list("mm_per_px", flat=True))
    known = [each for each in scales if each and LEAST_MM_PER_PX <= each <= MOST_MM_PER_PX]
    can_resample = detect.detector_named(run.study.detector).exports_onnx and run.settings.get(
        "scale"
    )
    is_known = known and len(known) == len(scales)
    return {"mm_per_px": [min(known), max(known)]} if can_resample and is_known else {}


def detect_in_files(
    searcher: Searcher,
    files: Sequence[SourceFile],
    polarity: films.Polarity | None,
    monitor: detect.Monitor,
    mm_per_px: float | None = None,
    speck_mm: float | None = None,
) -> list[tuple[str, list[Detection]]]:
    """Each film's name and detections. `mm_per_px` is for files that state no scale.

    Given `speck_mm`, they are its indications, without the round ones that are smaller.
    Where polarity is in doubt, it is that of the films which the model learnt from.
    """
    found = []
    for done, (name, decoded) in enumerate(_frames(files)):
        monitor.progress(min(done / len(files), 1), f"Searching {name}", None)
        film = searcher.procedure.open_film(decoded, polarity, mm_per_px)
        own = searcher.detections(film) if speck_mm is None else searcher.shown(film, speck_mm)
        found.append((name, own))
    return found


def as_onnx(run: Run, frozen: Frozen | None) -> bytes:
    """The run as a file that `pipeline.detect.Model` opens."""
    try:
        with local_weights(run) as weights:
            network = detect.detector_named(run.study.detector).onnx_of(
                weights, detect.PrintedLog()
            )
    except detect.TrainingError as error:
        raise InputError(str(error)) from error
    return packed(network, run.settings, procedure_of(run, frozen))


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
