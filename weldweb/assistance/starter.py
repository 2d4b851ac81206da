"""The starter's proposals, for a project that has no model in use."""

from collections.abc import Callable, Sequence
from typing import cast

from annotations.films.pictures import film_pixels
from annotations.models import ClassPolarity, Film, FilmSettings, Project
from pipeline.detect.indications import KINDS, Indication, class_for
from pipeline.detect.onnx.model import STARTER_MODEL, Model
from pipeline.detect.onnx.record import OpenedFilm
from pipeline.films import Polarity
from pipeline.preprocess import Stages

VERSION = 1
"""Raise it when the starter or the segmenter changes, so that films are searched again."""


def open_starter() -> Callable[[Film], list[Indication]]:
    """It gives a film's indications, specks included. Their classes are indexes into `KINDS`."""
    model = Model(STARTER_MODEL)
    index_of = {kind: index for index, kind in enumerate(KINDS)}
    index_of["crack"] = index_of["longitudinal_crack"]

    def typed(found: Indication) -> Indication:
        kind = found.kind or model.indication_classes[found.class_index]
        return found._replace(class_index=index_of[kind])

    def find(film: Film) -> list[Indication]:
        return [typed(each) for each in model.searcher.indications(opened(film), film.weld_region)]

    return find


def opened(film: Film, as_in: FilmSettings | None = None) -> OpenedFilm:
    """As it is now, or as a snapshot froze it."""
    state = as_in or film
    stages = Stages(film_pixels(film, as_in), state.window, state.mm_per_px)
    return OpenedFilm(stages, cast(Polarity, state.polarity))


def class_ids_for(kinds: Sequence[str], project: Project) -> list[int | None]:
    """The project's class for each kind: by its ISO number, by its name, or else by its colour."""
    classes = list(project.classes.all())
    by_number = {each.iso_number: each.pk for each in reversed(classes)}

    def class_id(kind: str) -> int | None:
        if KINDS[kind].iso_number in by_number:
            return by_number[KINDS[kind].iso_number]
        index = class_for(kind, [each.name for each in classes])
        if index is not None:
            return classes[index].pk
        return first_class_of(KINDS[kind].polarity, {each.pk: each.polarity for each in classes})

    return [class_id(kind) for kind in kinds]


def first_class_of(colour: str, polarities: dict[int, str]) -> int | None:
    first_with = {polarity: id for id, polarity in reversed(polarities.items())}
    return first_with.get(colour, first_with.get(ClassPolarity.UNKNOWN))
