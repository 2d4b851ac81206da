"""The commands, as a script runs them."""

import json
import socket

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from pipeline.pictures import decode_png
from pipeline.preprocess import RECIPES, Stages
from tests.support.films import CLASSES, noise_png, write_files, yolo_dataset
from tests.support.installation import Installation

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {f"set/{name}": content for name, content in yolo_dataset().items()}
    return write_files(tmp_path_factory.mktemp("commands"), files | {"a.png": noise_png(0)})


@pytest.fixture(scope="module")
def weldweb(folder):
    installation = Installation(folder / "home")
    installation.run("import", folder / "set", "--project", "hull", "--polarity", "film")
    return lambda line, **options: installation.run(*line.split(), cwd=folder, **options)


def test_compare_export_detect_and_evaluate_agree(weldweb, folder):
    compared = weldweb("compare --project hull --preset smoke --recipes proposed --json")
    (run,) = json.loads(compared.stdout)["runs"]
    assert (run["recipe"], run["seed"], list(run["test"]["classes"])) == ("proposed", 0, CLASSES)
    assert run["train_seconds"] > 0

    weldweb("export out --project hull --format coco")
    truth = COCO(folder / "out" / "annotations.json")
    (image,) = [image for image in truth.imgs.values() if image["split"] == "test"]
    test_films = {"images": [image], "annotations": truth.imgToAnns[image["id"]]}
    (folder / "test.json").write_text(json.dumps(truth.dataset | test_films))

    weldweb(f"detect out/{image['file_name']} --run {run['id']} -o found.json")
    assert len(json.loads((folder / "found.json").read_text())) > 0
    assert json.loads(weldweb("evaluate test.json found.json --json").stdout) == run["test"]


def test_preprocess_writes_channels_as_red_green_and_blue(weldweb, folder):
    weldweb("preprocess a.png --recipe proposed --polarity inverted -o b.png")
    expected = Stages(255 - decode_png(noise_png(0))).apply(RECIPES["proposed"])
    assert np.array_equal(Image.open(folder / "b.png"), expected)


def test_an_import_with_a_bad_file_keeps_the_rest_and_says_so(weldweb, folder):
    write_files(folder / "mixed", {"good.png": noise_png(5), "cut.png": noise_png(6)[:500]})
    result = weldweb("import mixed --project mixed --json", check=False)
    assert (result.returncode, json.loads(result.stdout)["counts"]["stored"]) == (1, 1)
    assert "mixed/cut.png" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import missing --project hull", "no such file"),
        ("import set/labels --project new", "No films"),
        ("export set --project hull", "not an empty folder"),
        ("compare --project nobody", "no project called"),
        ("compare --project hull --preset fast", "no preset"),
        ("detect a.png --run 99 -o x.json", "no run 99"),
        ("preprocess a.png -o a.png", "overwritten"),
        ("preprocess a.png -o b.png --polarity upside", "upside"),
        ("evaluate set/classes.txt a.png", "not a COCO annotation file"),
    ],
)
def test_bad_input_gets_one_clear_line(weldweb, line, cause):
    result = weldweb(line, check=False)
    assert result.returncode != 0
    (message,) = result.stderr.splitlines()
    assert cause in message


def test_a_port_in_use_gets_one_clear_line(weldweb):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = weldweb(f"serve --port {taken.getsockname()[1]}", check=False)
    (message,) = result.stderr.splitlines()
    assert "already in use" in message
