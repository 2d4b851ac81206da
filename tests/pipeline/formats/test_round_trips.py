from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.boxes import Box, Label
from pipeline.formats import read_dataset
from pipeline.formats.exported import ExportedClass, ExportedFilm, distinct_stems
from pipeline.formats.writing import WRITERS
from tests.support.films import noise_png, sources

PNG = noise_png(0, 8, 8)
AWKWARD = [
    "=1+1",
    "'=x",
    "<b>x</b>",
    "a,b;c",
    '"q"',
    "no",
    "007",
    "焊缝 1",
    "décran",
    "x(y)-1.5",
    "#1",
]
words = st.sampled_from(AWKWARD) | st.text("abcAB19é-_.' ", min_size=1, max_size=6).map(
    lambda text: " ".join(f"{text}x".split())
)
coordinates = st.floats(0, 2000).map(lambda value: round(value, 3))
details = st.fixed_dictionaries(
    {"split": st.sampled_from(["train", "val", "test"]), "polarity": st.just("inverted")},
    optional={"weld": words, "mm_per_px": st.floats(0.001, 20), "component_id": words},
)


@st.composite
def projects(draw):
    names = draw(st.lists(words, min_size=1, max_size=4, unique_by=str.casefold))
    boxes = st.builds(lambda x, y, w, h: Box(x, y, w + 2, h + 2), *[coordinates] * 4)
    labels = st.lists(st.builds(Label, boxes, st.integers(0, len(names) - 1)), max_size=4)
    flags = st.tuples(st.frozensets(st.integers(0, 3)), st.lists(boxes, max_size=2, unique=True))
    film_names = draw(st.lists(words | st.sampled_from(["a.jpg", "A.png", "classes"]), min_size=1))
    films = [
        ExportedFilm(stem, ".png", 4973, 4111, draw(labels), draw(details), *draw(flags))
        for stem in distinct_stems(film_names)
    ]
    return [ExportedClass(name) for name in names], films


@pytest.mark.parametrize("format", WRITERS)
@given(projects())
def test_a_round_trip_loses_nothing(format, project):
    classes, films = project
    writer = WRITERS[format]
    files = dict(writer.label_files(classes, films))
    dataset = read_dataset(sources(files | {writer.picture_path(film): PNG for film in films}))

    assert (dataset.problems, dataset.refused, dataset.skipped) == ([], [], [])
    assert dataset.class_names == [each.name for each in classes]
    paths = {path.name: path for path in dataset.pictures}
    for film in films:
        path = paths[film.file_name]
        labels = dataset.labels[path]
        factors = (film.width, film.height) if labels.are_fractions else (1, 1)
        assert dataset.details[path] == film.details
        # YOLO has no place for flags or ignored regions.
        held = replace(film, uncertain=frozenset(), ignored=()) if format == "yolo" else film
        expected = held.shapes(classes)
        assert [(s.class_name, s.uncertain) for s in labels.shapes] == [
            (s.class_name, s.uncertain) for s in expected
        ]
        boxes = [shape.box.scaled(*factors) for shape in labels.shapes]
        assert np.allclose(boxes, [shape.box for shape in expected], rtol=0, atol=1e-5)


def test_a_formula_stays_text_in_a_spreadsheet():
    film = ExportedFilm("@a", ".png", 9, 9, [Label(Box(1, 1, 2, 2), 0)], {"weld": "-2+3"})
    files = dict(WRITERS["csv"].label_files([ExportedClass("=1+1")], [film]))
    assert files["labels.csv"].splitlines()[1] == b"'@a.png,'=1+1,1,1,3,3,0,9,9,'-2+3,,,,,"
