import pickle
from pathlib import Path

import numpy as np
import onnx
import pytest

from pipeline.boxes import Box, as_array, iou
from pipeline.detect import Model, PrintedLog
from pipeline.detect.onnx import trial
from pipeline.detect.onnx.adding import Stated, from_onnx, from_weights
from pipeline.detect.onnx.model import STARTER_MODEL
from pipeline.errors import InputError
from pipeline.preprocess import RECIPES
from tests.support.ultralytics_exports import (
    CLASS_NAMES,
    made,
    spot_finder,
    spot_finder_weights,
    spot_picture,
)

pytestmark = pytest.mark.slow

AWKWARD = {"width": 501, "height": 187, "spots": [[100, 60], [430, 124]], "light": [[250, 90]]}
EXPORTS = {
    "fixed": {"export": {}},
    "dynamic": {"export": {"dynamic": True}},
    "rectangular": {"export": {"imgsz": [128, 384]}},
    "batch": {"export": {"batch": 3}},
    "half": {"export": {"quantize": 16}},
    "nms": {"export": {"nms": True, "conf": 0.01}},
    "dynamic nms": {"export": {"nms": True, "conf": 0.01, "dynamic": True, "batch": 2}},
    "end to end": {"export": {"nms": False}},
    "yolov8": {"yaml": "yolov8n.yaml", "export": {"dynamic": True}},
    "yolov10": {"yaml": "yolov10n.yaml", "export": {"imgsz": [128, 320], "nms": False}},
    "yolo26": {"yaml": "yolo26n.yaml", "export": {"nms": False, "dynamic": True}},
}
OTHER_TASKS = {"seg": "segmentation", "pose": "pose", "obb": "OBB", "cls": "classification"}


def three_channels(**arguments):
    return np.dstack([spot_picture(**arguments)] * 3)


def with_metadata(**changes):
    graph = onnx.load_from_string(spot_finder())
    metadata = {each.key: each.value for each in graph.metadata_props} | changes
    onnx.helper.set_model_props(graph, {k: v for k, v in metadata.items() if v is not None})
    return graph.SerializeToString()


def sure_centres(model, picture, **arguments):
    sure = [each for each in model.find(picture, **arguments) if each.score > 0.9]
    return sorted((*map(round, each.box.centre), each.class_index) for each in sure)


@pytest.mark.parametrize("kind", EXPORTS)
def test_boxes_are_those_that_ultralytics_predicts(kind):
    results = made([order | {"picture": AWKWARD} for order in EXPORTS.values()])
    result = results[list(EXPORTS).index(kind)]
    found = Model(from_onnx(result["onnx"])).find(three_channels(**AWKWARD))
    # Ultralytics keeps the boxes that lie wholly in the padding, with no area.
    predicted = [row for row in result["predicted"] if row[2] > row[0] and row[3] > row[1]]
    ours = np.array([[b.x, b.y, b.right, b.bottom, score, index] for b, index, score in found])
    assert len(predicted) >= 3
    assert len(ours) == len(predicted) or len(result["predicted"]) == 300
    for row in predicted:
        assert np.isclose(ours, row, atol=[0.05] * 4 + [1e-3, 0]).all(axis=1).any(), row


def test_an_input_of_half_precision_is_fed_as_such():
    # As an export on a graphics card has it.
    from onnxruntime.transformers.float16 import convert_float_to_float16

    graph = convert_float_to_float16(onnx.load_from_string(spot_finder()))
    model = Model(from_onnx(graph.SerializeToString()))
    assert sure_centres(model, three_channels()) == [(100, 60, 0), (220, 124, 0)]
    assert model.class_names == CLASS_NAMES


@pytest.mark.parametrize("export", [{}, {"batch": 3}])
def test_a_long_film_is_searched_in_tiles_at_the_stated_scale(export):
    spots = [(100, 60), (300, 124), (1500, 60), (2940, 124)]
    picture = three_channels(spots=spots, width=3000)
    assert sure_centres(Model(from_onnx(spot_finder(**export))), picture) == []
    found = Model(from_onnx(spot_finder(**export), Stated(scale=1))).find(picture)
    sure = as_array(each.box for each in found if each.score > 0.5)
    wanted = as_array(Box.from_centre(x, y, 16, 16) for x, y in spots)
    assert (iou(wanted[:, None], sure[None]).max(axis=1) > 0.5).all()
    assert (iou(wanted[:, None], sure[None]).max(axis=0) > 0.2).all()


def test_what_is_stated_is_kept_and_applied():
    stated = Stated(RECIPES["typical"], tile_px=320, mm_per_px=0.1, bead_crop=True, inverted=True)
    model = Model(from_onnx(spot_finder(), stated))
    assert (model.procedure.recipe, model.procedure.bead_crop) == (RECIPES["typical"], True)
    finer = three_channels().repeat(2, axis=0).repeat(2, axis=1)
    assert sure_centres(model, finer, mm_per_px=0.05) == [(200, 120, 1), (440, 248, 1)]


@pytest.mark.parametrize("suffix", OTHER_TASKS)
def test_other_tasks_are_refused_by_name(suffix):
    results = made([{"yaml": f"yolov8n-{s}.yaml", "export": {"imgsz": 64}} for s in OTHER_TASKS])
    with pytest.raises(InputError, match=OTHER_TASKS[suffix]):
        from_onnx(results[list(OTHER_TASKS).index(suffix)]["onnx"])


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"names": "__import__('os').getcwd()"}, "'names' can't be read"),
        ({"names": "[" * 5000}, "'names' can't be read"),
        ({"names": "{0: 'a', 2: 'b'}"}, "without a gap"),
        ({"names": "{0: 'a'}"}, "detector with 1 classes"),
        ({"names": "{0: 'a', 1: 'b\\n'}"}, "one line"),
        ({"names": None}, "neither"),
        ({"imgsz": "[99999, 99999]"}, "imgsz"),
        ({"imgsz": "[64, 64]"}, "network fails"),
        ({"stride": "0"}, "stride"),
        ({"head": "RTDETRDecoder"}, "RT-DETR"),
    ],
    ids=range(10),
)
def test_unsound_exports_are_refused(metadata, cause):
    with pytest.raises(InputError, match=cause):
        from_onnx(with_metadata(**metadata))


@pytest.mark.parametrize("stated", [{"scale": float("nan")}, {"tile_px": 4}, {"mm_per_px": 0}])
def test_absurd_statements_are_refused(stated):
    with pytest.raises(InputError, match="must be from"):
        Stated(**stated)


def test_our_own_file_is_taken_as_it_is():
    contents = STARTER_MODEL.read_bytes()
    assert from_onnx(contents) == contents
    with pytest.raises(InputError, match="carries its own"):
        from_onnx(contents, Stated(scale=2))


def test_a_trial_that_stalls_is_ended(monkeypatch):
    monkeypatch.setattr(trial, "MOST_SECONDS", 0.01)
    with pytest.raises(InputError, match="took more than"):
        from_onnx(STARTER_MODEL.read_bytes())


def test_ultralytics_weights_come_in_only_as_weights(tmp_path):
    with pytest.raises(InputError, match="pickled weights"):
        from_onnx(spot_finder_weights())
    (tmp_path / "it's best.pt").write_bytes(spot_finder_weights())
    model = Model(from_weights(tmp_path / "it's best.pt", PrintedLog()))
    assert (model.class_names, model.record.ultralytics.imgsz) == (CLASS_NAMES, [320, 320])
    assert sure_centres(model, three_channels()) == [(100, 60, 0), (220, 124, 0)]


def test_code_in_weights_is_not_run(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "best.pt").write_bytes(pickle.dumps(Marker(), protocol=2))
    with pytest.raises(InputError, match="never run"):
        from_weights(tmp_path / "best.pt", PrintedLog())
    assert not (tmp_path / "ran").exists()
