"""The starter's proposals, for a project that has no model in use."""

from collections.abc import Callable, Sequence
from typing import cast

from annotations.films.pictures import film_pixels
from annotations.models import ClassPolarity, Film, FilmSettings, Project
from pipeline.detect.indications import Indication
from pipeline.detect.onnx.model import STARTER_MODEL, Model
from pipeline.detect.onnx.record import OpenedFilm
from pipeline.films import Polarity
from pipeline.kinds import KINDS, is_planar, kinds_named
from pipeline.preprocess import Stages
from weldweb.library.classes import class_id_for


def open_starter() -> Callable[[Film], list[Indication]]:
    """It gives a film's indications, specks included. Their classes are indexes into `KINDS`."""
    model = Model(STARTER_MODEL)

    def typed(found: Indication) -> Indication:
        kind = found.kind or kinds_named(model.indication_classes[found.class_index])[0]
        return found._replace(class_index=list(KINDS).index(kind))

    def find(film: Film) -> list[Indication]:
        return [typed(each) for each in model.searcher.indications(opened(film), film.weld_region)]

    return find


def opened(film: Film, as_in: FilmSettings | None = None) -> OpenedFilm:
    """As it is now, or as a snapshot froze it."""
    state = as_in or film
    stages = Stages(film_pixels(film, as_in), state.window, state.mm_per_px)
    return OpenedFilm(stages, cast(Polarity, state.polarity))


def class_ids_for(kinds: Sequence[str], project: Project) -> list[int | None]:
    """The project's class for each kind, or else a planar one, or one of its colour."""
    classes = list(project.classes.all())
    planar = next((each.pk for each in classes if is_planar(each.name)), None)
    polarities = {each.pk: each.polarity for each in classes}
    return [
        class_id_for(kind, classes)
        or (planar if KINDS[kind].is_planar else None)
        or first_class_of(KINDS[kind].polarity, polarities)
        for kind in kinds
    ]


def first_class_of(colour: str, polarities: dict[int, str]) -> int | None:
    first_with = {polarity: id for id, polarity in reversed(polarities.items())}
    return first_with.get(colour, first_with.get(ClassPolarity.UNKNOWN))
