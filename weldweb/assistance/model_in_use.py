"""What differs between a promoted run and a promoted model of the library."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from annotations.models import Film
from pipeline.boxes import Detection
from pipeline.detect import Monitor
from pipeline.detect.indications import ScaledFinder, Searcher
from pipeline.detect.views import Pixels
from pipeline.errors import InputError
from pipeline.films import Region
from pipeline.preprocess import Recipe
from weldweb.assistance.models import Promotion
from weldweb.experiments.detection import scaled_finder_of, searcher_of
from weldweb.experiments.library_scoring import picture_for
from weldweb.experiments.models import Run
from weldweb.experiments.preprocessing import cached_picture
from weldweb.experiments.weights import open_weights
from weldweb.library.files import check_model, open_model
from weldweb.library.models import LibraryModel


class ModelInUse(Protocol):
    @property
    def recipe(self) -> Recipe: ...

    @property
    def bead_crop(self) -> bool: ...

    @property
    def resamples(self) -> bool:
        """Whether it resizes a film by the film's scale."""

    @property
    def identity(self) -> dict[str, Any]:
        """For the API and for signed verdicts."""

    def check(self) -> None:
        """Raises `InputError` unless its file is the one that was promoted."""

    def open(self, monitor: Monitor) -> ScaledFinder: ...

    def searcher(self, monitor: Monitor) -> Searcher: ...

    def picture_of(self, film: Film) -> Pixels: ...


def model_of(promotion: Promotion) -> ModelInUse:
    if promotion.library_model:
        return _FromLibrary(promotion.library_model)
    assert promotion.run
    return _OwnRun(promotion.run, promotion.weights_sha256)


def mapped_only(searcher: Searcher, mapping: Sequence[int | None]) -> Searcher:
    """Its indications leave out the detections of the classes that are mapped onto None."""

    def find(picture: Pixels, region: Region | None, mm_per_px: float | None) -> list[Detection]:
        every = searcher.find_unmirrored(picture, region, mm_per_px)
        return [each for each in every if mapping[each.class_index] is not None]

    return replace(searcher, find_unmirrored=find)


class _OwnRun:
    def __init__(self, run: Run, weights_sha256: str) -> None:
        self.run, self.weights_sha256 = run, weights_sha256
        self.bead_crop, self.resamples = run.study.bead_crop, "mm_per_px" in run.settings

    @property
    def recipe(self) -> Recipe:
        return self.run.frozen_recipe

    @property
    def identity(self) -> dict[str, Any]:
        run, study = self.run, self.run.study
        names = {"detector": study.detector, "preset": study.preset_name, "recipe": run.recipe}
        return {"run": run.pk, "model": None, **names}

    def check(self) -> None:
        open_weights(self.run).close()
        if self.run.weights_sha256 != self.weights_sha256:
            raise InputError(
                f"Run {self.run.pk} was promoted while its weights were damaged. Promote it again."
            )

    def open(self, monitor: Monitor) -> ScaledFinder:
        self.check()
        return scaled_finder_of(self.run, monitor)

    def searcher(self, monitor: Monitor) -> Searcher:
        self.check()
        return searcher_of(self.run, monitor)

    def picture_of(self, film: Film) -> Pixels:
        return cached_picture(film, self.recipe)


class _FromLibrary:
    def __init__(self, model: LibraryModel) -> None:
        self.model = model
        self.bead_crop, self.resamples = model.bead_crop, bool(model.mm_per_px)

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.model.recipe)

    @property
    def identity(self) -> dict[str, Any]:
        names = {"detector": "", "preset": "", "recipe": self.model.recipe["method"]}
        return {"run": None, "model": self.model.title, **names}

    def check(self) -> None:
        check_model(self.model)

    def open(self, monitor: Monitor) -> ScaledFinder:
        return open_model(self.model).find

    def searcher(self, monitor: Monitor) -> Searcher:
        return open_model(self.model).searcher

    def picture_of(self, film: Film) -> Pixels:
        return picture_for(self.model, film)
