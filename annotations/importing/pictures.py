"""Turns picture files into films."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from django.db import IntegrityError, transaction
from numpy.typing import NDArray

from annotations.films import develop, hash_of_pixels
from annotations.importing.results import Outcome, Result
from annotations.models import Film, Project
from annotations.storage import hash_of, keep_original
from pipeline import films
from pipeline.errors import InputError
from pipeline.formats import Note, SourceFile


@dataclass(frozen=True)
class Frame:
    result: Result
    pixels: NDArray[Any] | None = None
    """In film polarity, when the frame was just stored."""


def guess_file_polarity(file: SourceFile) -> films.PolarityGuess | None:
    """None for a file that can't be read, which storing it reports."""
    try:
        with file.open() as stream:
            return films.guess_polarity(films.decode(stream))
    except InputError:
        return None


def store_frames(
    project: Project, file: SourceFile, polarity: films.Polarity, polarity_source: str
) -> Iterator[Frame]:
    try:
        with file.open() as stream:
            frame_count = films.frame_count(stream)
            sha256 = hash_of(stream)
            for frame in range(frame_count):
                film = Film(project=project, file_sha256=sha256, frame=frame)
                film.file_name = file.path.name[-255:]
                film.name = file.frame_name(frame, frame_count)[-255:]
                yield _store(film, file, stream, polarity, polarity_source)
    except InputError as error:
        yield Frame(Result(Outcome.REFUSED, Note.of(file.path, error)))


def _store(
    film: Film, file: SourceFile, stream: BinaryIO, polarity: films.Polarity, polarity_source: str
) -> Frame:
    known = film.project.films
    if twin := known.filter(file_sha256=film.file_sha256, frame=film.frame).first():
        return _duplicate(file, twin)
    decoded = films.decode(stream, film.frame)
    film.pixel_sha256 = hash_of_pixels(decoded)
    if twin := known.filter(pixel_sha256=film.pixel_sha256).first():
        return _duplicate(file, twin)

    film.height, film.width = decoded.pixels.shape
    film.bit_depth = decoded.bit_depth
    film.mm_per_px, film.scale_source = decoded.mm_per_px, decoded.scale_source
    film.component_id, film.thickness_mm = decoded.component_id[:200], decoded.thickness_mm
    pixels = develop(film, decoded, polarity, polarity_source)
    keep_original(stream, film.file_sha256)
    try:
        with transaction.atomic():
            film.save()
    except IntegrityError:
        # Another import stored it meanwhile.
        return _duplicate(file, known.get(pixel_sha256=film.pixel_sha256))
    message = f"{film.width} × {film.height} px, {film.bit_depth} bit, {polarity} polarity."
    return Frame(Result(Outcome.STORED, Note(file.path, message), film), pixels)


def _duplicate(file: SourceFile, twin: Film) -> Frame:
    place = "bin" if twin.binned_at else "project"
    note = Note(file.path, f"The same picture is already in the {place}, as {twin.name}.")
    return Frame(Result(Outcome.DUPLICATE, note, twin))
