from typing import Annotated, Literal

import pytest

from pipeline.preprocess import Slider
from pipeline.preprocess.parameters import parameters_of

EMPTY = object()


def parameter(annotation, default):
    def recipe(film, size_px=default):
        pass

    if annotation is not EMPTY:
        recipe.__annotations__ = {"film": "NotImported", "size_px": annotation, "return": "Nor"}
    return parameters_of(recipe)[0]


@pytest.mark.parametrize(
    ("annotation", "default", "kind", "limits"),
    [
        (int, 15, "integer", (1, 60, 1)),
        (int, 0, "integer", (0, 10, 1)),
        (EMPTY, 2.0, "number", (0, 8, 0.1)),
        (float, 2, "number", (0, 8, 0.1)),
        (float, 0.0, "number", (0, 1, 0.01)),
        (float, -0.5, "number", (-2, 2, 0.1)),
        (Annotated[int, Slider(3, 9, odd=True)], 5, "integer", (3, 9, 2)),
        (Annotated[int, Slider(2, 60, step=3, odd=True)], 5, "integer", (3, 60, 4)),
        (Annotated[int, Slider(0.5, 9, step=0.5)], 5, "integer", (1, 9, 1)),
        ("Annotated[float, 'note', Slider(1, 30, 0.5)]", 8, "number", (1, 30, 0.5)),
    ],
)
def test_a_number_gets_a_slider(annotation, default, kind, limits):
    found = parameter(annotation, default)
    assert (found.label, found.kind, found.default) == ("Size, px", kind, default)
    assert (found.slider.minimum, found.slider.maximum, found.slider.step) == limits
    assert type(found.default) is (int if kind == "integer" else float)


@pytest.mark.parametrize(
    ("annotation", "default", "good", "bad"),
    [
        (bool, True, [False], [1, "true", None]),
        (Literal["box", 1], "box", [1], ["Box", True, []]),
        (int, 15, [1, 60, 7.0], [0, 61, 7.5, True, "7", 10**400]),
        (float, 2.0, [0, 0.123], [float("nan"), float("inf"), None]),
        (Annotated[int, Slider(3, 9, odd=True)], 5, [9], [4]),
    ],
)
def test_values_are_checked(annotation, default, good, bad):
    found = parameter(annotation, default)
    assert [found.checked(value) for value in good] == good
    for value in bad:
        with pytest.raises(ValueError, match="must be"):
            found.checked(value)


@pytest.mark.parametrize(
    ("annotation", "default", "words"),
    [
        (str, "a", "an int, a float, a bool or a Literal"),
        (int | None, None, "an int, a float, a bool or a Literal"),
        (Annotated[int, Slider(1, 5)], 9, "the default of size_px must be a number from 1 to 5"),
        (Annotated[int, Slider(5, 1)], 3, "a minimum below its maximum"),
        (Literal["a"], "b", "the default of size_px must be one of 'a'"),
    ],
)
def test_an_author_is_told_what_is_wrong_with_a_parameter(annotation, default, words):
    with pytest.raises(ValueError, match=words):
        parameter(annotation, default)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda: None, "must be the film"),
        (lambda film, size: None, "size must have a default"),
        (lambda film, **more: None, "more must have a default"),
        (lambda film, method=1: None, "called 'method'"),
    ],
)
def test_an_author_is_told_what_is_wrong_with_a_signature(function, words):
    with pytest.raises(ValueError, match=words):
        parameters_of(function)
