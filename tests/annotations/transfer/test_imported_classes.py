import pytest

from annotations.projects.classes import update_class
from annotations.transfer.importing import Importer, Options
from pipeline.formats import read_dataset
from tests.support.films import PORE_COLUMNS, noise_png, pores_png, sources
from tests.support.site import import_files


def import_pores(project, seed, count, polarity="film"):
    lines = [f"0 {(x + 0.5) / 384} {96.5 / 192} {9 / 384} {9 / 192}\n" for x in PORE_COLUMNS]
    files = {f"{seed}.png": pores_png(seed), f"{seed}.txt": "".join(lines[:count])}
    import_files(project, files | {"classes.txt": "crack"}, polarity)
    return project.classes.get().polarity


@pytest.mark.parametrize(("polarity", "colour"), [("film", "black"), ("inverted", "white")])
def test_a_class_is_of_unknown_polarity_until_enough_boxes_agree(project, polarity, colour):
    assert import_pores(project, 0, 1, polarity) == "unknown"
    assert import_pores(project, 1, 2, polarity) == "unknown"
    assert import_pores(project, 2, 1, polarity) == colour


def test_later_boxes_overrule_a_measured_polarity_but_not_a_stated_one(project):
    assert import_pores(project, 0, 4, "inverted") == "white"
    assert import_pores(project, 1, 4) == "unknown"
    update_class(project.classes.get(), polarity="white")
    assert import_pores(project, 2, 4) == "white"


def test_an_import_keeps_the_starting_classes_that_one_alongside_would_replace(project):
    files = {"classes.txt": "black defect", "a.png": noise_png(0), "a.txt": "0 .5 .5 .2 .2"}
    begun = Importer(project, read_dataset(sources(files)), Options("film"), lambda *_: None)
    import_files(project, {"classes.txt": "pore", "b.png": noise_png(1), "b.txt": "0 .5 .5 .2 .2"})
    assert [result.outcome for result in begun.run()] == ["stored", "labelled"]
    assert [film.boxes.get().defect_class.name for film in project.films.all()] == [
        "black defect",
        "pore",
    ]
