"""Applies a trained run to files that are in no project."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.conf import settings

from pipeline import detect, films
from pipeline.boxes import Detection
from pipeline.errors import InputError
from pipeline.formats import SourceFile
from pipeline.pictures import encode_png
from pipeline.preprocess import Stages
from weldweb.experiments.detectors import search_with
from weldweb.experiments.models import Run


def trained_run(run_id: int) -> Run:
    run = Run.objects.filter(pk=run_id).first()
    if run is None:
        raise InputError(f"There is no run {run_id}.")
    if not run.weights:
        raise InputError(f"Run {run_id} has not finished training.")
    return run


def detect_in_files(
    run: Run, files: Sequence[SourceFile], polarity: films.Polarity | None, monitor: detect.Monitor
) -> list[tuple[str, list[Detection]]]:
    """Each film's name and detections. Where polarity is in doubt, it is the run's films'."""
    polarities = Counter(run.study.snapshot.films.values_list("polarity", flat=True))
    usual: films.Polarity = "inverted" if polarities["inverted"] > polarities["film"] else "film"
    names: list[str] = []
    pictures: list[detect.Picture] = []
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR, prefix="detection-") as folder:
        for done, (name, decoded) in enumerate(_frames(files)):
            monitor.progress(min(done / len(files), 1), f"Preprocessing {name}", None)
            pixels = films.in_film_polarity(decoded, polarity or _judged(decoded, usual))
            windowed = films.apply_window(pixels, films.default_window(pixels, decoded))
            path = Path(folder, f"{done}.png")
            path.write_bytes(encode_png(Stages(windowed).apply(run.frozen_recipe)))
            names.append(name)
            region = films.find_region(pixels) if run.study.bead_crop else None
            pictures.append(detect.Picture(path, region))
        found = search_with(run, pictures, monitor)
    return list(zip(names, found, strict=True))


def _judged(decoded: films.DecodedFilm, in_doubt: films.Polarity) -> films.Polarity:
    guess = films.guess_polarity(decoded)
    return guess.polarity if guess.sure else in_doubt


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
