import hashlib
import json

import cv2
import numpy as np
import pytest

from pipeline.errors import InputError
from pipeline.films import memory as module
from pipeline.films.landmarks import landmarks_of
from pipeline.films.memory import Memory, Recogniser, Remembered
from tests.support.films import small_film


def picture(seed):
    return cv2.normalize(
        small_film(seed, 768, 384).pixels, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U
    )


def remembered(seed, trained_on=True):
    sha256 = hashlib.sha256(bytes([seed])).hexdigest()
    return Remembered(sha256, sha256, trained_on, landmarks_of(picture(seed)))


def as_jpeg(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels)[1], cv2.IMREAD_GRAYSCALE)


def through_a_file(memory):
    return Memory.from_json(json.loads(json.dumps(memory.as_json())))


@pytest.mark.parametrize("has_pixels", [False, True])
@pytest.mark.parametrize(
    "change",
    [as_jpeg, np.fliplr, lambda pixels: 255 - pixels, lambda pixels: pixels[:, 200:600]],
)
def test_a_copy_is_known_again_and_another_film_is_not(change, has_pixels):
    memory = through_a_file(Memory([remembered(0), remembered(1)], True))
    pixels = {"copy": change(picture(1)).copy(), "other": change(picture(2)).copy()}
    if has_pixels:
        pixels |= {each.sha256: picture(seed) for seed, each in enumerate(memory.pictures)}
    recogniser = Recogniser(memory.pictures, pixels.get)
    found = {
        name: [each.sha256 for each in recogniser.sources_of(name, landmarks_of(pixels[name]))]
        for name in ("copy", "other")
    }
    assert found == {"copy": [memory.pictures[1].sha256], "other": []}


def test_joined_memories_are_complete_only_if_both_are_and_training_outweighs_choosing():
    own, inherited = Memory([remembered(0, False)], True), Memory([remembered(0), remembered(1)])
    for both in (own | inherited, inherited | own):
        assert [each.trained_on for each in both.pictures] == [True, True]
        assert not both.is_complete
    assert through_a_file(own | Memory(is_complete=True)).is_complete
    assert Memory.from_json(None) == Memory(is_complete=False)


def test_a_large_memory_keeps_every_hash_and_fewer_landmarks(monkeypatch):
    monkeypatch.setattr(module, "MOST_BYTES", 3000)
    whole = Memory([remembered(0), remembered(1)], True)
    kept = through_a_file(whole).pictures
    assert [each.sha256 for each in kept] == [each.sha256 for each in whole.pictures]
    assert [len(each.landmarks) for each in kept] == [95, 95]


@pytest.mark.parametrize(
    "damage", [{"format": 2}, {"landmarks": ""}, {"pictures": "AAAA"}, {"pictures": 3}]
)
def test_a_damaged_memory_is_refused(damage):
    for fields in (Memory([remembered(0)], True).as_json() | damage, [], "text"):
        with pytest.raises(InputError, match="damaged"):
            Memory.from_json(fields)
