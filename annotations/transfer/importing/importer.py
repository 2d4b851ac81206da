from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from annotations.films import pictures
from annotations.films.editing import films_of
from annotations.models import Film, Project
from annotations.projects.class_polarity import measure_class_polarities
from annotations.splits.groups import regroup
from annotations.splits.leaks import foreseen_parted_welds, parted_welds
from annotations.splits.lookalikes import find_lookalikes
from annotations.transfer.importing.classes import import_classes
from annotations.transfer.importing.details import add_details
from annotations.transfer.importing.labels import LabelImporter
from annotations.transfer.importing.pictures import Frame, PictureImporter, PolarityInDoubtError
from annotations.transfer.importing.results import Options, Outcome, PolarityChoice, Result
from pipeline import films
from pipeline.formats import Dataset, Note
from pipeline.formats.dataset import Size

Progress = Callable[[float, str], None]

# An import's first films are about to be looked at. The rest are tiled when they are opened.
FILMS_TO_TILE_AT_ONCE = 20
SHARE_OF_JUDGING = 0.3


def known_films(project: Project) -> dict[PurePosixPath, Size]:
    """The project's films as /ID/PATH, for labels and lists that come without their pictures."""
    rows = films_of(project).values_list("pk", "folder", "name", "width", "height")
    return {
        PurePosixPath("/", str(pk), folder, name.replace("/", "_")): (width, height)
        for pk, folder, name, width, height in rows
    }


class Importer:
    def __init__(
        self, project: Project, dataset: Dataset, options: Options, progress: Progress
    ) -> None:
        self._project = project
        self._dataset = dataset
        self._options = options
        self._progress = progress
        self._pictures = PictureImporter(project, is_preview=options.is_preview)
        self.classes = import_classes(project, dataset, options)
        self._labels = LabelImporter(self.classes.ids, options)
        self._known = [path for path in dataset.labels | dataset.details if path.is_absolute()]
        self._previewed: dict[str, Film] = {}
        self._done = 0.0

    def run(self) -> Iterator[Result]:
        """It reports progress, and so may be stopped, only when all it did has its result."""
        yield from self._notes()
        yield from self._add_pictures()
        for path in self._known:
            self._report()
            yield from self._annotate(self._project.films.get(pk=path.parts[1]), path)
            self._done += 1
        yield from self._labels.save_all(lambda: self._progress(1, "Putting labels on the films"))
        if self._options.is_preview:
            yield from self._report_leaks()
            return
        find_lookalikes(self._project, lambda message: self._progress(1, message))
        regroup(self._project)
        yield from self._report_leaks()
        if self._dataset.labels:
            measure_class_polarities(
                self._project,
                self.classes.ids.values(),
                lambda: self._progress(1, "Measuring whether classes are black or white"),
            )

    def _notes(self) -> Iterator[Result]:
        for outcome, notes in (
            (Outcome.REFUSED, self._dataset.refused),
            (Outcome.PROBLEM, self._dataset.problems),
            (Outcome.ADJUSTED, self._dataset.adjusted),
            (Outcome.SKIPPED, [*self._dataset.skipped, *self.classes.unused]),
        ):
            for note in notes:
                self._progress(0, "Looking through the files")
                yield Result(outcome, note)

    def _report_leaks(self) -> Iterator[Result]:
        if not self._dataset.details:
            return
        if self._options.is_preview:
            welds = foreseen_parted_welds(self._project, self._previewed)
        else:
            welds = parted_welds(self._project)
        for weld in welds:
            yield Result(Outcome.ADJUSTED, Note(PurePosixPath(weld.name), str(weld)))

    def _report(self) -> None:
        total = len(self._dataset.pictures) + len(self._known)
        verb = "Checking" if self._options.is_preview else "Storing"
        self._progress(
            self._done / total, f"{verb} film {min(int(self._done) + 1, total)} of {total}"
        )

    def _add_pictures(self) -> Iterator[Result]:
        """Films in doubt wait, and follow the sure ones of their kind."""
        doubtful = {}
        for path in self._dataset.pictures:
            try:
                may_wait = len(self._dataset.pictures) > 1
                yield from self._add_picture(path, self._stated_polarity(path), may_wait)
            except PolarityInDoubtError as doubt:
                doubtful[path] = doubt.kind
                self._done += SHARE_OF_JUDGING
        for path, polarity in self._pictures.settle(doubtful).items():
            self._done -= SHARE_OF_JUDGING
            yield from self._add_picture(path, polarity, may_wait=False)

    def _stated_polarity(self, path: PurePosixPath) -> films.FoundPolarity | None:
        if self._options.polarity == PolarityChoice.INVERTED:
            return films.FoundPolarity("inverted", "user", sure=True)
        if self._options.polarity == PolarityChoice.FILM:
            return films.FoundPolarity("film", "user", sure=True)
        listed = self._dataset.details.get(path, {}).get("polarity")
        return films.FoundPolarity(listed, "list", sure=True) if listed else None

    def _add_picture(
        self, path: PurePosixPath, polarity: films.FoundPolarity | None, may_wait: bool
    ) -> Iterator[Result]:
        self._report()
        for frame in self._pictures.add(self._dataset.pictures[path], polarity, may_wait=may_wait):
            self._tile_if_among_first(frame)
            yield frame.result
            if film := frame.result.film:
                yield from self._annotate(film, path, frame)
            self._report()
        self._done += 1

    def _tile_if_among_first(self, frame: Frame) -> None:
        is_among_first = len(self._pictures.stored_ids) <= FILMS_TO_TILE_AT_ONCE
        if is_among_first and frame.result.film and frame.pixels is not None:
            pictures.build_pyramid(pictures.picture_key(frame.result.film), frame.pixels)

    def _annotate(
        self, film: Film, path: PurePosixPath, frame: Frame | None = None
    ) -> Iterator[Result]:
        frame_count, scale = (frame.frame_count, frame.scale) if frame else (1, {})
        listed = self._dataset.details.get(path, {})
        yield from add_details(
            film,
            listed if "mm_per_px" in listed else {**listed, **scale},
            self._options,
            is_new=film.pk is None or film.pk in self._pictures.stored_ids,
            came_alone=path not in self._dataset.pictures,
        )
        if self._options.is_preview:
            self._previewed[film.pixel_sha256] = film
        labels = self._dataset.labels.get(path)
        if path in self._dataset.doubtful:
            self._labels.doubt(film)
        elif labels and frame_count == 1:
            self._labels.offer(film, labels)
        elif labels and film.frame == 0:
            advice = (
                f"Name its labels as the frames are named ({film.name}), and import them again."
            )
            note = Note(labels.source, f"{path.name} has {frame_count} frames. {advice}")
            yield Result(Outcome.PROBLEM, note, film)
