import struct

import pytest

from pipeline import films
from pipeline.formats import archives, read_dataset
from tests.support.films import noise_png, sources, yolo_dataset, zipped


def read(files):
    return read_dataset(sources(files))


def test_a_zip_reads_like_its_folder():
    dataset = read({"set.zip": zipped(yolo_dataset(2) | {"__MACOSX/._a.png": "x"})})
    assert (len(dataset.labels), dataset.problems, len(dataset.skipped)) == (2, [], 1)
    with next(iter(dataset.pictures.values())).open() as stream:
        assert films.decode(stream).pixels.shape == (192, 384)


def test_names_that_lead_outside_stay_inside():
    dataset = read({"x.zip": zipped({"../../a.png": noise_png(0), "/etc/b.png": noise_png(1)})})
    assert list(map(str, dataset.pictures)) == ["x.zip/a.png", "x.zip/etc/b.png"]


def claiming(size_bytes):
    archive = bytearray(zipped({"a.png": noise_png(0)}))
    struct.pack_into("<I", archive, archive.index(b"PK\x01\x02") + 24, size_bytes)
    return bytes(archive)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (claiming(2**30), "200 times its size"),
        (zipped({"a.png": noise_png(0)})[:-30], "damaged"),
        (zipped({"inner.zip": zipped({})}), "inside archives"),
        (zipped(dict.fromkeys("abcd", "")), "limit of 3 files"),
    ],
    ids=["bomb", "truncated", "nested", "too many"],
)
def test_a_bad_archive_is_refused_and_spares_the_rest(content, cause, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    dataset = read({"x.zip": content, "b.png": noise_png(1)})
    assert cause in dataset.refused[0].message
    assert list(map(str, dataset.pictures)) == ["b.png"]
