"""A run or a model, opened, and the ways to search a film with it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pipeline import films
from pipeline.boxes import Box, Detection
from pipeline.detect import segmenter
from pipeline.detect.indications.combining import combined
from pipeline.detect.indications.indication import Indication
from pipeline.detect.onnx.record import OpenedFilm, Procedure
from pipeline.detect.views import Pixels

ScaledFinder = Callable[[Pixels, films.Region | None, float | None], list[Detection]]
"""From a recipe's picture, the region to search and the film's mm per pixel, to detections."""


@dataclass(frozen=True)
class Searcher:
    class_names: Sequence[str]
    procedure: Procedure
    find: ScaledFinder
    find_unmirrored: ScaledFinder
    """With no mirror images, which take most of the time, and add little to the segmenter."""
    is_tiled: bool
    """It sees a film tile by tile, so it finds the same in a part as in the whole."""

    def detections(self, film: OpenedFilm) -> list[Detection]:
        """The whole ranked list, which is what evaluation scores."""
        stages = film.stages
        region = films.find_region(stages.pixels) if self.procedure.bead_crop else None
        return self.find(self.procedure.picture_of(film), region, stages.mm_per_px)

    def indications(self, film: OpenedFilm, region: films.Region | None) -> list[Indication]:
        """Best first, specks included. With no weld region, the whole film is searched."""
        stages = film.stages
        given = stages.pixels, region, stages.mm_per_px
        if self.is_tiled and not self.procedure.bead_crop:
            area, own_region = segmenter.sight_of(*given).window, None
        else:
            area = Box(0, 0, *stages.film.shape[::-1])
            own_region = region if self.procedure.bead_crop else None
        # Neither search keeps every core busy all the time.
        with ThreadPoolExecutor(1) as beside:
            maps = beside.submit(segmenter.maps_of, *given)
            picture = self.procedure.picture_of(film, area)
            found = self.find_unmirrored(picture, own_region, stages.mm_per_px)
        on_film = [each._replace(box=each.box.shifted(area.x, area.y)) for each in found]
        return combined(maps.result(), region, on_film, self.class_names)

    def shown(self, film: OpenedFilm, speck_mm: float) -> list[Detection]:
        """The indications in the weld region that is found on the film, with no specks."""
        stages = film.stages
        found = self.indications(film, films.find_region(stages.pixels))
        return [each.detection for each in found if not each.is_speck(stages.mm_per_px, speck_mm)]
