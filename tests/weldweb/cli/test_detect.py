"""`detect` searches every file, or names it."""

import json

import numpy as np
import pytest

from pipeline.errors import InputError
from pipeline.pictures import decode_png, encode_png
from tests.support.films import pores_dataset, pores_png, write_files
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
