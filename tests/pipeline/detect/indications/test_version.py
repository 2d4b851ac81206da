import hashlib

import pytest

from pipeline.detect.indications import VERSION
from pipeline.detect.onnx.model import STARTER_MODEL, Model, amended
from pipeline.detect.segmenter.inputs import NETWORK_FILE
from pipeline.pictures import encode_png
from tests.support.welds import eight_bit, sound_weld


def test_the_version_is_raised_with_the_networks():
    hashes = [
        hashlib.sha256(p.read_bytes()).hexdigest()[:16] for p in (NETWORK_FILE, STARTER_MODEL)
    ]
    advice = "A network has changed. Raise VERSION if the old one was released, and correct this."
    assert (VERSION, *hashes) == (1, "ca305b5d163905df", "df785b19d8f3fd43"), advice


@pytest.mark.filterwarnings("error")
def test_a_file_warns_of_a_threshold_that_was_frozen_for_other_indications(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(encode_png(eight_bit(sound_weld())[:128, :128]))
    frozen = amended(STARTER_MODEL.read_bytes(), threshold=0.4, speck_mm=0.5)
    Model(amended(frozen, indications_version=VERSION)).detect(path)
    other = Model(amended(frozen, indications_version=VERSION + 1))
    other.indications(path, threshold=0.3)
    with pytest.warns(UserWarning, match="scored indications differently"):
        other.detect(path)
