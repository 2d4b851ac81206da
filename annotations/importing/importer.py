from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from annotations.classes import adopt_classes
from annotations.films import update_film
from annotations.importing.labels import LabelImporter
from annotations.importing.pictures import guess_file_polarity, store_frames
from annotations.importing.results import Outcome, PolarityChoice, Result
from annotations.models import Film, Project
from pipeline import films
from pipeline.formats import Dataset, Note

Progress = Callable[[float, str], None]
SHARE_OF_TIME_JUDGING = 0.3


def import_dataset(
    project: Project,
    dataset: Dataset,
    *,
    polarity: PolarityChoice,
    author_id: int | None,
    progress: Progress,
) -> Iterator[Result]:
    yield from (Result(Outcome.REFUSED, note) for note in dataset.refused)
    yield from (Result(Outcome.PROBLEM, note) for note in dataset.problems)
    yield from (Result(Outcome.SKIPPED, note) for note in dataset.skipped)
    polarities = _settle_polarities(dataset, polarity, progress)
    labeller = LabelImporter(adopt_classes(project, dataset.class_names), author_id)
    start = SHARE_OF_TIME_JUDGING if polarity == PolarityChoice.AUTO else 0.0
    try:
        for done, (path, file) in enumerate(dataset.pictures.items()):
            fraction = start + (1 - start) * done / len(dataset.pictures)
            for frame in store_frames(project, file, *polarities[path]):
                progress(fraction, f"Storing film {done + 1} of {len(dataset.pictures)}")
                yield frame.result
                if film := frame.result.film:
                    yield from _place_film(film, path, dataset)
                    if path in dataset.labels and film.frame == 0:
                        yield from labeller.add(film, dataset.labels[path], frame.pixels)
    finally:
        labeller.settle_class_polarities()


def _settle_polarities(
    dataset: Dataset, choice: PolarityChoice, progress: Progress
) -> dict[PurePosixPath, tuple[films.Polarity, str]]:
    """Each file's polarity and its source. Films in doubt follow the others."""
    stated: films.Polarity = "inverted" if choice == PolarityChoice.INVERTED else "film"
    polarities = dict.fromkeys(dataset.pictures, (stated, "user"))
    if choice == PolarityChoice.AUTO:
        guesses = {}
        for done, (path, file) in enumerate(dataset.pictures.items()):
            fraction = SHARE_OF_TIME_JUDGING * done / len(dataset.pictures)
            progress(fraction, f"Judging polarity, film {done + 1} of {len(dataset.pictures)}")
            if guess := guess_file_polarity(file):
                guesses[path] = guess
        for path, guess in zip(guesses, films.settle_batch(list(guesses.values())), strict=True):
            polarities[path] = (guess.polarity, guess.source)
    return polarities


def _place_film(film: Film, path: PurePosixPath, dataset: Dataset) -> Iterator[Result]:
    """Gives the film its listed weld and split, unless it has others."""
    for name, listed in (("weld", dataset.welds.get(path)), ("split", dataset.splits.get(path))):
        own = getattr(film, name)
        if listed and not own:
            update_film(film, **{name: listed})
        elif listed and listed != own:
            note = Note(path, f"Its {name} is given as {listed}, but {film.name} keeps {own}.")
            yield Result(Outcome.PROBLEM, note, film)
