"""`detect` searches every file, or names it."""

import json

import numpy as np
import pytest

from pipeline.boxes import as_array, iou
from pipeline.detect.onnx.model import STARTER_MODEL, Model
from pipeline.detect.yolo.starter_films import CLASS_NAMES
from pipeline.errors import InputError
from pipeline.pictures import decode_png, encode_png
from pipeline.simulate import simulate_film
from tests.support.films import pores_dataset, pores_png, write_files
from tests.support.installation import Installation
from tests.support.library import add_variant
from tests.support.site import import_files, run_jobs
from weldweb.cli import detect
from weldweb.experiments.models import Run
from weldweb.experiments.studies import start_study


@pytest.fixture
def search(project, tmp_path, capsys):
    import_files(project, pores_dataset())
    start_study(project, detector="classic", preset="smoke")
    run_jobs()

    def search():
        try:
            detect.run(
                [tmp_path / "in"],
                tmp_path / "o.json",
                run_id=Run.objects.get().pk,
                polarity="film",
                as_json=True,
            )
            failure = None
        except InputError as error:
            failure = str(error)
        printed = capsys.readouterr()
        searched = {film["file_name"] for film in json.loads(printed.out)["ranking"]}
        return searched, printed.err, failure

    return search


def test_every_file_is_searched_or_named_and_a_film_left_out_fails(search, tmp_path):
    film = pores_png(0)
    bordered = encode_png(np.vstack([decode_png(film), np.zeros((220, 384), np.uint8)]))
    files = {"images/ok.png": film, "unlisted.png": film, "W12-GT.png": bordered}
    files |= {"data.yaml": "train: images\nnames: [pore]"}
    files |= {"masks/ok.png": encode_png(np.zeros((192, 384), np.uint8))}
    write_files(tmp_path / "in", files)
    searched, said, failure = search()
    assert (searched, failure) == ({"ok.png", "unlisted.png", "W12-GT.png"}, None)
    assert "in/data.yaml" in said
    assert "in/masks/ok.png" in said

    write_files(tmp_path / "in", {"GT/cut.png": film[:200], "W14.jp2": "x", "W15.dr": "x"})
    (tmp_path / "in" / "gone.png").symlink_to(tmp_path / "nowhere")
    still_searched, _, failure = search()
    assert still_searched == searched
    assert failure == "Not searched: in/GT/cut.png, in/W14.jp2, in/gone.png, in/W15.dr."


@pytest.mark.slow
def test_the_starter_serves_on_a_fresh_installation(tmp_path):
    film = simulate_film(5, width=900, height=300, flaw_count=8)
    finer = film.pixels.repeat(2, axis=0).repeat(2, axis=1)
    folder = write_files(tmp_path / "in", {"a.png": encode_png(finer)})
    options = "--model", "starter", "--mm-per-px", 0.04, "--polarity", "film", "--threshold", 0.2
    Installation(tmp_path / "home").run("detect", folder, "-o", tmp_path / "o.json", *options)
    found = json.loads((tmp_path / "o.json").read_text())
    expected = Model(STARTER_MODEL).detect(
        folder / "a.png", polarity="film", threshold=0.2, mm_per_px=0.04
    )
    assert [each["category"] for each in found] == [CLASS_NAMES[d.class_index] for d in expected]
    flaws = as_array(flaw.box.scaled(2, 2) for flaw in film.flaws)
    overlaps = iou(flaws[:, None], np.array([each["bbox"] for each in found])[None])
    assert (overlaps.max(axis=1) > 0.3).mean() >= 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "either --run ID or --model NAME"),
        ({"run_id": 1, "model_name": "starter"}, "either --run ID or --model NAME"),
        ({"model_name": "other"}, "no model called 'other'"),
        ({"model_name": "starter", "threshold": "frozen"}, "has no frozen threshold"),
        ({"model_name": "starter", "mm_per_px": float("nan")}, "--mm-per-px is from"),
    ],
)
def test_unusable_options_are_named(project, tmp_path, options, cause):
    folder = write_files(tmp_path / "in", {"a.png": pores_png(0)})
    with pytest.raises(InputError, match=cause):
        detect.run([folder], tmp_path / "o.json", **options)
    assert not (tmp_path / "o.json").exists()


def test_a_models_own_threshold_is_its_frozen_one(project, tmp_path, capsys):
    add_variant("mine", threshold=0.3)
    folder = write_files(tmp_path / "in", {"a.png": pores_png(0)})
    detect.run([folder], tmp_path / "o.json", model_name="mine", threshold="frozen", as_json=True)
    assert json.loads(capsys.readouterr().out)["threshold"] == 0.3
    assert min(each["score"] for each in json.loads((tmp_path / "o.json").read_text())) >= 0.3
