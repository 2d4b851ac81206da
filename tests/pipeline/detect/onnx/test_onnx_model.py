import subprocess
import sys

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from pipeline.boxes import as_array, iou
from pipeline.detect import Model
from pipeline.detect.onnx import session
from pipeline.detect.onnx.model import STARTER_MODEL, Procedure, amended, packed
from pipeline.detect.starter import starter_model
from pipeline.detect.yolo.starter_films import CLASS_NAMES, starter_film
from pipeline.errors import InputError
from pipeline.preprocess import RECIPES
from tests.support.documents import ONLY_LISTED_PACKAGES

SETTINGS = {"class_names": ["pore"], "tile_px": 64, "scale": 1.0, "score_floor": 0.005}
PICTURE = np.full((64, 64, 3), 128, np.uint8)
ONE_BOX = np.array([[[20], [30], [10], [10], [0.9]]], np.float32)


def network(output=ONE_BOX, nodes=None, **graph_parts):
    """Gives the same output for every picture."""
    nodes = nodes or [helper.make_node("Constant", [], ["cells"], value=tensor(output))]
    pictures = helper.make_tensor_value_info("pictures", TensorProto.UINT8, ["n", "h", "w", 3])
    cells = helper.make_tensor_value_info("cells", tensor(output).data_type, None)
    graph = helper.make_graph(nodes, "network", [pictures], [cells], **graph_parts)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)


def tensor(values, name="values"):
    return numpy_helper.from_array(np.asarray(values), name)


def model_file(graph=None, settings=(), **record):
    contents = (graph or network()).SerializeToString()
    procedure = Procedure(RECIPES["raw"], False, "film")
    return packed(contents, SETTINGS | dict(settings), procedure, **record)


def test_a_model_opens_from_bytes_or_a_path(tmp_path):
    (tmp_path / "model.onnx").write_bytes(model_file())
    for source in model_file(), tmp_path / "model.onnx", str(tmp_path / "model.onnx"):
        assert Model(source).find(PICTURE) == [((15, 25, 10, 10), 0, pytest.approx(0.9))]


def test_amending_keeps_the_rest():
    first = model_file(settings={"seed": 7})
    second = amended(first, trained_on={"pictures": ["ab"]}, threshold=0.5)
    record = Model(second).record
    assert (record.trained_on, record.threshold) == ({"pictures": ["ab"]}, 0.5)
    assert b'"seed": 7' in second
    assert Model(first).record.trained_on is None


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"no model", "not an ONNX file"),
        (b"", "holds no network"),
        (network().SerializeToString(), "not a run that was downloaded as ONNX"),
        (model_file()[:-20], "damaged"),
    ],
    ids=range(4),
)
def test_other_files_are_refused_by_name(tmp_path, contents, cause):
    (tmp_path / "run.onnx").write_bytes(contents)
    with pytest.raises(InputError, match=f"run.onnx: .*{cause}"):
        Model(tmp_path / "run.onnx")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"settings": {"scale": 1e9}}, "settings.scale"),
        ({"settings": {"scale": 0}}, "settings.scale"),
        ({"settings": {"scale": float("nan")}}, "not valid JSON"),
        ({"settings": {"tile_px": 1}}, "settings.tile_px"),
        ({"settings": {"tile_px": 10**6}}, "settings.tile_px"),
        ({"settings": {"tile_px": None}}, "no tile size"),
        ({"settings": {"window_px": 64}}, "settings.window_px"),
        ({"settings": {"coarse_shrink": 0}}, "settings.coarse_shrink"),
        ({"settings": {"flips": 99}}, "settings.flips"),
        ({"settings": {"score_floor": -1}}, "settings.score_floor"),
        ({"settings": {"class_names": []}}, "settings.class_names"),
        ({"settings": {"class_names": ["a\x00"]}}, "one line"),
        ({"recipe": {"method": "typical", "denoise_search_px": 9999}}, "denoise_search_px"),
        ({"recipe": {"method": "residual", "background_px": 10**9}}, "background_px"),
        ({"recipe": {"method": "magic"}}, "no recipe 'magic'"),
        ({"recipe": []}, "recipe"),
        ({"threshold": 7}, "threshold"),
        ({"mm_per_px": [0, 1]}, "mm_per_px"),
        ({"usual_polarity": "up"}, "usual_polarity"),
        ({"ultralytics": {}}, "imgsz must be a list of 2"),
        ({"class_polarities": {"pore": []}}, "class_polarities"),
        ({"format": 4}, "newer weldweb"),
    ],
)
def test_absurd_metadata_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        Model(model_file(**changes))


def with_external_data(place):
    outside = TensorProto(name="outside", data_type=TensorProto.FLOAT, dims=[1])
    outside.data_location = TensorProto.EXTERNAL
    outside.external_data.add(key="location", value="weights.bin")
    constant = helper.make_node("Constant", [], ["spare"], value=outside)
    branch = helper.make_graph([], "branch", [], [], [outside])
    graph = onnx.load_from_string(model_file())
    match place:
        case "initializer":
            graph.graph.initializer.append(outside)
        case "attribute":
            graph.graph.node.append(constant)
        case "subgraph":
            graph.graph.node.append(helper.make_node("If", ["a"], ["b"], then_branch=branch))
        case "function":
            graph.functions.append(helper.make_function("", "f", [], [], [constant], []))
        case "training":
            graph.training_info.add().initialization.CopyFrom(branch)
    return graph.SerializeToString()


@pytest.mark.parametrize("place", ["initializer", "attribute", "subgraph", "function", "training"])
def test_external_data_is_refused_wherever_it_stands(place):
    with pytest.raises(InputError, match="external data"):
        Model(with_external_data(place))


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (helper.make_node("Loop", [], ["cells"]), "loop"),
        (helper.make_node("EPContext", [], ["cells"], domain="com.microsoft"), "not standard"),
        (helper.make_node("Nonsense", [], ["cells"]), "can't load it"),
    ],
    ids=range(3),
)
def test_operators_that_no_detector_needs_are_refused(node, cause):
    with pytest.raises(InputError, match=cause):
        Model(model_file(network(nodes=[node])))


@pytest.mark.parametrize(
    ("output", "settings", "cause"),
    [
        (ONE_BOX * np.nan, {}, "not numbers"),
        (ONE_BOX[0], {}, "shape 5 × 1"),
        (ONE_BOX[:, :4], {}, "5 rows"),
        (ONE_BOX, {"flips": 2}, "mirror images"),
        (ONE_BOX * 5, {}, "between 0 and 1"),
        (ONE_BOX.astype(np.int64), {}, "floating-point"),
        (ONE_BOX.repeat(400_000, axis=2), {}, "nearly every pixel"),
    ],
    ids=range(7),
)
def test_absurd_outputs_are_refused(output, settings, cause):
    with pytest.raises(InputError, match=cause):
        Model(model_file(network(output), settings)).find(PICTURE)


def test_a_network_gets_no_memory_without_bound():
    nodes = [helper.make_node("ConstantOfShape", ["shape"], ["cells"])]
    graph = network(nodes=nodes, initializer=[tensor([1, 2**10, 2**26], "shape")])
    with pytest.raises(InputError, match="more memory than a detector may use"):
        Model(model_file(graph)).find(PICTURE)


def test_a_network_is_stopped_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(session, "MOST_SECONDS_PER_BATCH", 0.01)
    names = [*map(str, range(2_000)), "cells"]
    nodes = [helper.make_node("ConstantOfShape", ["shape"], ["0"])]
    nodes += [helper.make_node("MatMul", [names[i]] * 2, [names[i + 1]]) for i in range(2_000)]
    graph = network(nodes=nodes, initializer=[tensor([1, 500, 500], "shape")])
    with pytest.raises(InputError, match="took more than"):
        Model(model_file(graph)).find(PICTURE)


@pytest.mark.parametrize(
    ("learnt", "film", "zoom"),
    [(None, 0.05, 1), ((0.1, 0.2), None, 1), ((0.1, 0.2), 0.15, 1), ((0.1, 0.2), 0.05, 0.5),
     ((0.1, 0.2), 0.4, 2)],
)  # fmt: skip
def test_only_films_outside_the_scales_that_it_learnt_are_resampled(learnt, film, zoom):
    assert Procedure(RECIPES["raw"], False, "film", mm_per_px=learnt).zoom_for(film) == zoom


def test_a_finer_film_of_known_scale_gives_the_same_defects():
    picture, _ = starter_film(3)
    finer = cv2.resize(picture, None, fx=3, fy=3, interpolation=cv2.INTER_NEAREST)
    model = Model(STARTER_MODEL)
    finest = model.procedure.mm_per_px[0]
    expected = as_array(each.box for each in model.find(picture))
    found = as_array(each.box for each in model.find(finer, mm_per_px=finest / 3))
    assert found == pytest.approx(3 * expected)


def test_the_starter_finds_simulated_flaws_and_knows_its_classes():
    picture, labels = starter_film(7)
    model = Model(STARTER_MODEL)
    sure = as_array(each.box for each in model.find(picture) if each.score > 0.2)
    overlaps = iou(as_array(label.box for label in labels)[:, None], sure[None])
    assert (overlaps.max(axis=1) > 0.3).mean() > 0.6
    assert model.class_names == CLASS_NAMES == list(model.record.class_polarities)
    assert model.record.class_polarities["tungsten"] == "white"


@pytest.mark.slow
def test_the_starter_opens_without_torch_and_agrees_with_its_weights():
    script = (
        f"{ONLY_LISTED_PACKAGES}from pipeline.detect.onnx.model import STARTER_MODEL, Model\n"
        "print(Model(STARTER_MODEL).record)"
    )
    fresh, (picture, _) = Model(starter_model()), starter_film(3)
    shipped = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert shipped.strip() == str(fresh.record)
    found, expected = (
        np.array([[*each.box, *each[1:]] for each in model.find(picture) if each.score > 0.05])
        for model in (Model(STARTER_MODEL), fresh)
    )
    assert len(found) and found == pytest.approx(expected, abs=0.01)
