"""What a model's file says beside its network. It may have been uploaded, so all is checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, JsonValue
from pydantic_core import from_json

from pipeline import films
from pipeline.detect.views import Pixels
from pipeline.detect.yolo.networks import OWN_STRIDES
from pipeline.errors import InputError
from pipeline.formats.json_files import shaped
from pipeline.preprocess import ALGORITHM_VERSION, Recipe, Stages
from pipeline.text import is_one_line

METADATA_KEY = "weldweb"
FORMAT_VERSION = 2
MAX_RECORD_CHARACTERS = 2**25
MAX_CLASSES = 1_000
LEAST_SCALE, MOST_SCALE = 1 / 32, 4
LEAST_SIDE_PX, MOST_SIDE_PX = 32, 4096
LEAST_MM_PER_PX, MOST_MM_PER_PX = 0.001, 10


def _one_line(text: str) -> str:
    if not text.strip() or not is_one_line(text):
        raise ValueError("a name is one line of text")
    return text


ClassName = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Side = Annotated[int, Field(ge=LEAST_SIDE_PX, le=MOST_SIDE_PX)]
Stride = Annotated[int, Field(ge=1, le=256)]
MmPerPx = Annotated[float, Field(ge=LEAST_MM_PER_PX, le=MOST_MM_PER_PX)]


@dataclass(frozen=True)
class Procedure:
    """All that leads from a file to the network, and from its scores to indications."""

    recipe: Recipe
    bead_crop: bool
    usual_polarity: films.Polarity
    """That of the model's films, which a doubtful film is taken to have."""
    threshold: float | None = None
    mm_per_px: tuple[float, float] | None = None
    """The finest and the coarsest of the films that the model learnt from."""

    def picture_of(
        self, decoded: films.DecodedFilm, polarity: films.Polarity | None
    ) -> tuple[Pixels, films.Region | None]:
        """The recipe's picture, and the region to search."""
        if polarity is None:
            inferred = films.infer_polarity(decoded)
            polarity = inferred.polarity if inferred.sure else self.usual_polarity
        stages = Stages.of_file(decoded, polarity)
        region = films.find_region(stages.pixels) if self.bead_crop else None
        return stages.apply(self.recipe), region

    def zoom_for(self, film_mm_per_px: float | None) -> float:
        """By how much to resize a film, so that its defects look as large as those it learnt."""
        if not film_mm_per_px or not self.mm_per_px:
            return 1
        finest, coarsest = sorted(self.mm_per_px)
        return film_mm_per_px / min(max(film_mm_per_px, finest), coarsest)


class Settings(BaseModel, extra="allow", frozen=True):
    """How the network searches a picture. A run's also record how it was trained."""

    class_names: Annotated[list[ClassName], Field(min_length=1, max_length=MAX_CLASSES)]
    scale: Annotated[float, Field(ge=LEAST_SCALE, le=MOST_SCALE)] | None
    tile_px: Side | None
    score_floor: Annotated[float, Field(ge=0.001, le=1)]
    window_px: Annotated[int, Field(ge=128, le=MOST_SIDE_PX)] | None = None
    coarse_shrink: Annotated[int, Field(ge=2, le=16)] | None = None
    flips: Annotated[int, Field(ge=1, le=4)] = 1
    strides: Annotated[tuple[Stride, ...], Field(min_length=1, max_length=8)] = OWN_STRIDES


class Export(BaseModel, frozen=True):
    """What an Ultralytics export needs beyond that."""

    imgsz: tuple[Side, Side]
    """Height and width."""
    stride: Stride
    end_to_end: bool = False
    inverts: bool = False
    """It learnt from pictures in which dense metal is dark."""


class _Versions(BaseModel):
    format: int
    recipe_version: int


class Record(_Versions, frozen=True):
    recipe: dict[str, Any]
    bead_crop: bool
    usual_polarity: films.Polarity
    threshold: Annotated[float, Field(ge=0, le=1)] | None
    settings: Settings
    mm_per_px: tuple[MmPerPx, MmPerPx] | None = None
    ultralytics: Export | None = None
    class_polarities: dict[str, Literal["black", "white"]] = {}
    trained_on: JsonValue = None
    """Which pictures it learnt from, in a form that only the library of models reads."""

    @property
    def procedure(self) -> Procedure:
        return Procedure(
            Recipe.from_record(self.recipe),
            self.bead_crop,
            self.usual_polarity,
            self.threshold,
            self.mm_per_px,
        )


def read_record(metadata: Mapping[str, str]) -> Record:
    if METADATA_KEY not in metadata:
        raise InputError(
            "It is not a run that was downloaded as ONNX. To use an Ultralytics export, "
            "add it with `weldweb model add`."
        )
    if len(metadata[METADATA_KEY]) > MAX_RECORD_CHARACTERS:
        raise InputError("Its weldweb metadata is too long.")
    try:
        content = from_json(metadata[METADATA_KEY], allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"Its weldweb metadata is not valid JSON: {error}.") from error
    versions = shaped(content, _Versions)
    if versions.format > FORMAT_VERSION or versions.recipe_version > ALGORITHM_VERSION:
        raise InputError("It comes from a newer weldweb. Upgrade this one.")
    return shaped(content, Record)
