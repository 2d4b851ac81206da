"""What a model's file says beside its network. It may have been uploaded, so all is checked."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline import films
from pipeline.boxes import Box
from pipeline.detect.onnx.fields import (
    FLAG,
    NAME,
    OBJECT,
    checked,
    list_of,
    number,
    object_of,
    one_of,
    optional,
    whole,
)
from pipeline.detect.views import Pixels
from pipeline.detect.yolo.networks import OWN_STRIDES
from pipeline.errors import InputError
from pipeline.preprocess import ALGORITHM_VERSION, Recipe, Stages

METADATA_KEY = "weldweb"
FORMAT_VERSION = 3
MAX_RECORD_CHARACTERS = 2**25
MAX_CLASSES = 1_000
LEAST_SCALE, MOST_SCALE = 1 / 32, 4
LEAST_SIDE_PX, MOST_SIDE_PX = 32, 4096
LEAST_MM_PER_PX, MOST_MM_PER_PX = 0.001, 10

SIDE, STRIDE = whole(LEAST_SIDE_PX, MOST_SIDE_PX), whole(1, 256)
VERSION_RULES = {"format": whole(1, 10**6), "recipe_version": whole(1, 10**6)}
SETTINGS_RULES = {
    "class_names": list_of(NAME, 1, MAX_CLASSES),
    "scale": optional(number(LEAST_SCALE, MOST_SCALE)),
    "tile_px": optional(SIDE),
    "score_floor": number(0.001, 1),
    "window_px": optional(whole(128, MOST_SIDE_PX)),
    "coarse_shrink": optional(whole(2, 16)),
    "flips": whole(1, 4),
    "strides": list_of(STRIDE, 1, 8),
}
EXPORT_RULES = {"imgsz": list_of(SIDE, 2, 2), "stride": STRIDE, "end_to_end": FLAG, "inverts": FLAG}
RECORD_RULES = {
    "recipe": OBJECT,
    "bead_crop": FLAG,
    "usual_polarity": one_of("film", "inverted"),
    "threshold": optional(number(0, 1)),
    "speck_mm": optional(number(0, math.inf)),
    "indications_version": optional(whole(1, 10**6)),
    "settings": OBJECT,
    "mm_per_px": optional(list_of(number(LEAST_MM_PER_PX, MOST_MM_PER_PX), 2, 2)),
    "keeps_polarity": FLAG,
    "ultralytics": optional(OBJECT),
    "class_polarities": object_of(one_of("black", "white")),
}


def as_in_file(picture: Pixels, polarity: str) -> Pixels:
    """A `raw` picture, turned back to the polarity of the file that it came from."""
    return 255 - picture if polarity == "inverted" else picture


class OpenedFilm(NamedTuple):
    stages: Stages
    polarity: films.Polarity
    """Its file's. The stages are in film polarity."""


class Frozen(NamedTuple):
    """What a promotion fixes, as in `Procedure`."""

    threshold: float
    speck_mm: float | None = None
    indications_version: int | None = None


@dataclass(frozen=True)
class Procedure:
    """All that leads from a file to the network, and from its scores to indications."""

    recipe: Recipe
    bead_crop: bool
    usual_polarity: films.Polarity
    """That of the model's films, which a doubtful film is taken to have."""
    threshold: float | None = None
    mm_per_px: Sequence[float] | None = None
    """The finest and the coarsest of the films that the model learnt from."""
    keeps_polarity: bool = False
    """It sees a film as its file has it, where other models see every film in film polarity."""
    speck_mm: float | None = None
    """Set if the threshold is one of indications, and not of the model's own scores."""
    indications_version: int | None = None
    """Of the indications on which that threshold was chosen."""

    def open_film(
        self,
        decoded: films.DecodedFilm,
        polarity: films.Polarity | None,
        mm_per_px: float | None = None,
    ) -> OpenedFilm:
        """`mm_per_px` is for a file that states no scale."""
        if polarity is None:
            inferred = films.infer_polarity(decoded)
            polarity = inferred.polarity if inferred.sure else self.usual_polarity
        return OpenedFilm(Stages.of_file(decoded, polarity, mm_per_px), polarity)

    def picture_of(self, film: OpenedFilm, area: Box | None = None) -> Pixels:
        """What the network sees of the film, or of a part of it."""
        picture = film.stages.apply(self.recipe, area)
        return as_in_file(picture, film.polarity) if self.keeps_polarity else picture

    def zoom_for(self, film_mm_per_px: float | None) -> float:
        """By how much to resize a film, so that its defects look as large as those it learnt."""
        if not film_mm_per_px or not self.mm_per_px:
            return 1
        finest, coarsest = sorted(self.mm_per_px)
        return film_mm_per_px / min(max(film_mm_per_px, finest), coarsest)


@dataclass(frozen=True)
class Settings:
    """How the network searches a picture. In the file, a run's also say how it was trained."""

    class_names: list[str]
    scale: float | None
    tile_px: int | None
    score_floor: float
    window_px: int | None
    coarse_shrink: int | None
    flips: int
    strides: Sequence[int]


@dataclass(frozen=True)
class Export:
    """What an Ultralytics export needs beyond that."""

    imgsz: Sequence[int]
    """Height and width."""
    stride: int
    end_to_end: bool
    inverts: bool
    """It learnt from pictures in which dense metal is dark."""


@dataclass(frozen=True)
class Record:
    recipe: dict[str, Any]
    bead_crop: bool
    usual_polarity: films.Polarity
    threshold: float | None
    speck_mm: float | None
    indications_version: int | None
    settings: Settings
    mm_per_px: Sequence[float] | None
    keeps_polarity: bool
    ultralytics: Export | None
    class_polarities: dict[str, str]
    """Black or white, for the classes of which that is known."""
    trained_on: Any
    """Which pictures it learnt from, in a form that only the library of models reads."""

    @property
    def procedure(self) -> Procedure:
        return Procedure(
            Recipe.from_record(self.recipe),
            self.bead_crop,
            self.usual_polarity,
            self.threshold,
            self.mm_per_px,
            self.keeps_polarity,
            self.speck_mm,
            self.indications_version,
        )


def record_content(metadata: Mapping[str, str]) -> dict[str, Any]:
    """As the file has it, unchecked."""
    if METADATA_KEY not in metadata:
        raise InputError(
            "It is not a run that was downloaded as ONNX. To use an Ultralytics export, "
            "add it with `weldweb model add`."
        )
    if len(metadata[METADATA_KEY]) > MAX_RECORD_CHARACTERS:
        raise InputError("Its weldweb metadata is too long.")
    try:
        content = json.loads(metadata[METADATA_KEY], parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"Its weldweb metadata is not valid JSON: {error}.") from error
    if not isinstance(content, dict):
        raise InputError("Its weldweb metadata is not a JSON object.")
    return content


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return value


def read_record(metadata: Mapping[str, str]) -> Record:
    content = {"class_polarities": {}, "keeps_polarity": False, **record_content(metadata)}
    versions = checked(content, VERSION_RULES)
    if versions["format"] > FORMAT_VERSION or versions["recipe_version"] > ALGORITHM_VERSION:
        raise InputError("It comes from a newer weldweb. Upgrade this one.")
    fields = checked(content, RECORD_RULES)
    settings = {"flips": 1, "strides": list(OWN_STRIDES), **fields["settings"]}
    fields["settings"] = Settings(**checked(settings, SETTINGS_RULES, "settings."))
    if fields["ultralytics"] is not None:
        fields["ultralytics"] = Export(**checked(fields["ultralytics"], EXPORT_RULES))
    return Record(**fields, trained_on=content.get("trained_on"))
