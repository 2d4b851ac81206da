"""`detect --indications` gives the short list that a reader is shown."""

import json
import re

import pytest

from pipeline.detect.onnx.model import STARTER_MODEL, Model
from pipeline.errors import InputError
from pipeline.pictures import encode_png
from tests.support import welds
from tests.support.documents import DOCS
from tests.support.films import pores_dataset
from tests.support.site import import_files, run_jobs
from weldweb.cli import detect
from weldweb.experiments.studies import start_study


@pytest.fixture
def film(tmp_path):
    pixels = welds.with_letters(welds.with_spot(welds.sound_weld(), 700, 6), 300, 90)
    pixels = welds.with_line(pixels, [(100, welds.BEAD_ROW), (400, welds.BEAD_ROW)])
    path = tmp_path / "weld.png"
    path.write_bytes(encode_png(welds.eight_bit(pixels)))
    return path


def search(film, **options):
    output = film.with_suffix(".json")
    given = {"indications": True, "polarity": "film", "mm_per_px": welds.MM_PER_PX} | options
    detect.run([film], output, **given)
    return json.loads(output.read_text())


def test_the_starter_lists_the_line_and_the_pore_and_not_the_letters(db, film):
    line, pore = search(film, model_name="starter", threshold="0.3")
    assert (line["bbox"][0], line["bbox"][2]) == pytest.approx((100, 300), abs=15)
    assert pore["bbox"][0] == pytest.approx(694, abs=4)
    model = Model(STARTER_MODEL)
    same = model.indications(film, polarity="film", mm_per_px=welds.MM_PER_PX)
    assert [each.score for each in same] == [line["score"], pore["score"]]
    assert model.indication_classes[pore["category_id"] - 1] == "pore"
    assert search(film, model_name="starter", threshold="0.3", speck_mm=2) == [line]


def test_the_documented_script_prints_both(film, monkeypatch, capsys):
    monkeypatch.chdir(film.parent)
    exec(re.search(r"```python\n(.*?)```", (DOCS / "indications.md").read_text(), re.DOTALL)[1])
    _, pore = capsys.readouterr().out.splitlines()
    assert pore.startswith("pore ")


def test_a_run_that_has_seen_only_pores_still_shows_the_line(project, film):
    import_files(project, pores_dataset())
    study = start_study(project, detector="classic", preset="smoke")
    run_jobs()
    line, *_ = search(film, run_id=study.runs.get().pk)
    assert (line["category_id"], line["bbox"][2]) == (1, pytest.approx(300, abs=15))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": "frozen", "speck_mm": 1}, "frozen with the threshold"),
        ({"speck_mm": float("nan")}, "from 0 to 5"),
        ({"speck_mm": 1, "indications": False}, "goes with --indications"),
    ],
)
def test_options_that_make_no_sense_are_refused(db, film, options, message):
    with pytest.raises(InputError, match=message):
        search(film, model_name="starter", **options)
