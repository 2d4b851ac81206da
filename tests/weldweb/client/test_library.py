import pytest

from tests.support.films import write_files
from tests.support.library import spots_dataset
from tests.support.ultralytics_exports import spot_finder
from weldweb.client import NotFoundError, WeldwebError

pytestmark = pytest.mark.slow


def test_a_model_is_added_mapped_scored_and_removed(client, project, tmp_path, capsys):
    project.upload(write_files(tmp_path / "films", spots_dataset()), polarity="film")
    path = write_files(tmp_path, {"a.onnx": spot_finder()}) / "a.onnx"
    added = client.add_model(path, "Finder", mm_per_px=0.1, inverted=False, scale=None)
    model = client.model("finder")
    assert (model.id, model.class_names) == (added.id, ["dark spot", "light spot"])

    with pytest.raises(WeldwebError, match="Finder has no class 'spot'"):
        project.map_classes(model, {"spot": "black defect"})
    project.map_classes(model, {"dark spot": "black defect"})
    project.map_classes(model, {"light spot": "white defect"})
    (row,) = project.take_snapshot().score(model).wait().leaderboard()
    assert row["test_ap50:black defect"] == row["test_ap50:white defect"] == 1
    assert (row["library_model"], row["pictures_known"]) == ("Finder", False)
    assert "Finder may have trained on these films" in capsys.readouterr().err

    model.remove()
    with pytest.raises(NotFoundError):
        client.model("Finder")
