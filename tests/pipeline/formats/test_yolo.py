from pathlib import PurePosixPath

import pytest

from pipeline.formats import read_dataset
from tests.support.films import noise_png, sources

PNG = noise_png(0)
LINE = "1 0.5 0.5 0.25 0.5\n"
NAMES = "names: [porosity, crack]\n"


def read(files):
    return read_dataset(sources(files))


def labels_of(dataset):
    return {
        path.name: [(shape.class_name, *shape.box) for shape in labels.shapes]
        for path, labels in dataset.labels.items()
    }


def splits_of(dataset):
    return {path.name: split for path, split in dataset.splits.items()}


def two_splits(train, val):
    return {
        f"{train.format('images')}/a.png": PNG,
        f"{train.format('labels')}/a.txt": LINE,
        f"{val.format('images')}/b.png": PNG,
        f"{val.format('labels')}/b.txt": "",
    }


ULTRALYTICS = two_splits("{}/train", "{}/val")
LAYOUTS = {
    "ultralytics": ULTRALYTICS | {"data.yaml": f"train: images/train\nval: images/val\n{NAMES}"},
    "another computer's paths": ULTRALYTICS
    | {"set.yml": f"path: C:\\welds\\set\ntrain: images\\train\nval: [/x/images/val]\n{NAMES}"},
    "numbered names": ULTRALYTICS | {"data.yaml": "names:\n  1: crack\n  0: porosity\n"},
    "roboflow": two_splits("train/{}", "valid/{}")
    | {"data.yaml": f"train: ../train/images\nval: ../valid/images\ntest:\n{NAMES}"},
    "classes.txt": ULTRALYTICS | {"classes.txt": "\ufeffporosity\r\ncrack \r\n\r\n"},
    "lists": two_splits("{}", "{}")
    | {"data.yaml": f"train: t.txt\nval: v.txt\n{NAMES}"}
    | {"t.txt": "./images/a.png\n", "v.txt": "/old/images/b.png\n\n"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("folder", ["", "drop/set/"])
def test_layouts(layout, folder):
    dataset = read({folder + name: content for name, content in LAYOUTS[layout].items()})
    assert dataset.class_names == ["porosity", "crack"]
    assert labels_of(dataset) == {"a.png": [("crack", 0.375, 0.25, 0.25, 0.5)], "b.png": []}
    assert splits_of(dataset) == {"a.png": "train", "b.png": "val"}
    assert dataset.problems == []


def test_the_manifest_governs_and_other_folders_are_reported():
    dataset = read(LAYOUTS["ultralytics"] | {"masks/a.png": PNG})
    assert PurePosixPath("masks/a.png") not in dataset.pictures
    assert [note.place for note in dataset.skipped] == ["masks/a.png"]


def test_validating_on_the_training_folder_is_no_split():
    dataset = read(two_splits("{}", "{}") | {"data.yaml": f"train: images\nval: images\n{NAMES}"})
    assert (len(dataset.pictures), dataset.splits) == (2, {})


@pytest.mark.parametrize(
    "text", ["\r\n1 0.5 0.5 0.25 0.5\r\n\r\n", "1.0\t.5  5e-1 0.25 0.5", "1 0,5 0,5 0,25 0,5"]
)
def test_spellings_of_a_line(text):
    dataset = read({"data.yaml": NAMES, "a.png": PNG, "A.TXT": text})
    assert labels_of(dataset) == {"a.png": [("crack", 0.375, 0.25, 0.25, 0.5)]}


def test_a_polygon_becomes_its_box():
    dataset = read({"data.yaml": NAMES, "a.png": PNG, "a.txt": "0 .25 .5 .75 .5 .5 1"})
    assert labels_of(dataset) == {"a.png": [("porosity", 0.25, 0.5, 0.5, 0.5)]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("7 0.5 0.5 0.1 0.1", "Class index 7 has no name"),
        ("-1 0.5 0.5 0.1 0.1", "Class index -1 has no name"),
        ("0 120 40 12 12", "fractions"),
        ("0 nan 0.5 0.1 0.1", "fractions"),
        ("0 0.5 0.5 0.1", "Expected 4 numbers"),
        ("pore 0.5 0.5 0.1 0.1", "Expected a class index"),
    ],
)
def test_a_bad_line_is_named_and_leaves_its_film_unlabelled(line, cause):
    files = {"data.yaml": NAMES, "a.png": PNG, "a.txt": LINE + line, "b.png": PNG, "b.txt": LINE}
    dataset = read(files)
    (problem,) = dataset.problems
    assert problem.place == "a.txt, line 2"
    assert cause in problem.message
    assert list(labels_of(dataset)) == ["b.png"]


def test_one_label_file_for_two_pictures_is_ambiguous():
    dataset = read({"data.yaml": NAMES, "a.png": PNG, "a.jpg": PNG, "a.txt": LINE})
    assert (len(dataset.pictures), dataset.labels) == (2, {})
    assert "ambiguous" in dataset.problems[0].message


def test_class_names_stay_text_and_nothing_is_executed(tmp_path):
    manifest = f"names: [no, 010]\ndownload: touch {tmp_path}/ran\n"
    assert read({"data.yaml": manifest, "a.png": PNG}).class_names == ["no", "010"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("manifest", ["names: [a, A]", "names: {1: a}", "names: [", "[" * 5000])
def test_a_bad_manifest_is_reported(manifest):
    dataset = read({"data.yaml": manifest, "a.png": PNG})
    assert [note.path.name for note in dataset.problems] == ["data.yaml"]
