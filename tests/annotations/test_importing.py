import numpy as np
import pytest

from annotations.labels import box_of, revision_of
from annotations.pictures import film_pixels
from annotations.storage import open_stored, original_name
from pipeline.pictures import decode_png, encode_png
from tests.support.films import noise_png, small_film, yolo_dataset
from tests.support.site import box, import_files, save

NAMES = {"classes.txt": "black defect\nwhite defect"}


def outcomes(results):
    return {path: outcome for outcome, path, _ in results}


def boxes_of(film):
    film.refresh_from_db()
    return [box_of(stored) for stored in revision_of(film, film.revision).boxes]


def test_an_import_brings_its_classes_in_order_with_measured_polarity(project):
    import_files(project, yolo_dataset(classes=["pore", "tungsten", "unused"]))
    assert list(project.classes.values_list("name", "polarity")) == [
        ("pore", "black"),
        ("tungsten", "white"),
        ("unused", "unknown"),
    ]
    expected = [flaw.box for flaw in small_film(0).flaws]
    assert np.allclose(boxes_of(project.films.first()), expected)


def test_classes_in_use_are_kept(project, film):
    save(film, [box(film)])
    import_files(project, {"classes.txt": "crack\nBlack Defect", "b.png": noise_png(1)})
    assert [each.name for each in project.classes.all()] == [
        "black defect",
        "white defect",
        "crack",
    ]


def test_an_empty_label_file_is_read_and_a_missing_one_is_not(project):
    import_files(project, NAMES | {"a.png": noise_png(0), "a.txt": "", "b.png": noise_png(1)})
    assert list(project.films.values_list("is_read", flat=True)) == [True, False]


def test_a_bad_file_never_sinks_the_rest(project):
    good = noise_png(0)
    files = {"a.png": good, "copy.png": good, "cut.png": noise_png(1)[:900], "x.jpg": "text"}
    assert outcomes(import_files(project, files | {"Thumbs.db": b"\xd0"}, "auto")) == {
        "a.png": "stored",
        "copy.png": "duplicate",
        "cut.png": "refused",
        "x.jpg": "refused",
        "Thumbs.db": "skipped",
    }
    with open_stored(original_name(project.films.get().file_sha256)) as original:
        assert original.read() == good


def test_importing_again_adds_nothing(project):
    import_files(project, yolo_dataset(3))
    assert set(outcomes(import_files(project, yolo_dataset(3))).values()) == {
        "duplicate",
        "skipped",
    }
    assert list(project.films.values_list("revision", flat=True)) == [1, 1, 1]


@pytest.mark.parametrize("count", [0, 1], ids=["read and clean", "labelled"])
def test_existing_labels_are_kept_and_the_clash_reported(project, film, count):
    save(film, [box(film)] * count)
    results = import_files(project, NAMES | {"a.png": noise_png(0), "a.txt": "1 .5 .5 .2 .2"})
    assert outcomes(results)["a.txt"] == "problem"
    assert boxes_of(film) == [(10, 10, 20, 20)] * count


def test_an_overhanging_box_is_clipped_and_reported(project):
    results = import_files(project, NAMES | {"a.png": noise_png(0), "a.txt": "0 1 .5 .25 .5"})
    assert ("problem", "a.txt", "The box was clipped to the film.") in results
    assert boxes_of(project.films.get()) == [(175, 25, 25, 50)]


def test_an_inverted_film_is_shown_in_film_polarity(project):
    import_files(project, {"a.png": noise_png(0)}, "inverted")
    assert np.array_equal(film_pixels(project.films.get()), 255 - decode_png(noise_png(0)))


def test_twelve_bit_values_are_all_kept(project):
    pixels = small_film(0).pixels
    import_files(project, {"a.png": encode_png(pixels)})
    assert np.array_equal(film_pixels(project.films.get()), pixels)
