import pytest

from pipeline.errors import InputError
from pipeline.formats import read_dataset
from tests.support.films import noise_png, source, sources

PICTURES = {"films/a.png": noise_png(0), "films/焊缝 1.png": noise_png(1)}


def read(table):
    return read_dataset(sources(PICTURES | {"welds.csv": table}))


@pytest.mark.parametrize(
    "table",
    [
        "file,weld,split\na.png,007,train\n焊缝 1.png,W 2,test\n",
        "\ufeffFile;Weld;Split\r\nA.PNG;007;Train\r\n;;\r\n焊缝 1.png ; W 2 ;TEST\r\n",
        "Hull 7, block 3\n\nWeld ID\tFile name\tsplit\n007\ta\ttraining\nW 2\t焊缝 1\ttest",
        'file,weld,split,note\r"C:\\scans\\films\\a.tif",007,train,"x, y"\r焊缝 1.png,W 2,test\r',
    ],
)
def test_tables_as_people_save_them(table):
    dataset = read(table)
    assert [own["weld"] for own in dataset.details.values()] == ["007", "W 2"]
    assert list(dataset.splits.values()) == ["train", "test"]
    assert dataset.problems == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c.png,W3,", "No film is called 'c.png'"),
        ("a.png,W9,", "so it gets neither"),
        ("焊缝 1.png,,", "no weld id"),
        ("焊缝 1.png,W2,holdout", "not train, val or test"),
        ("焊缝 1.png,W2,b,test", "more cells"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    (problem,) = read(f"file,weld,split\na.png,W1,\n{row}\n").problems
    assert problem.place == "welds.csv, line 3"
    assert cause in problem.message


def test_a_named_list_without_the_columns_stops_the_import():
    with pytest.raises(InputError, match=r"list\.csv: No header"):
        read_dataset(sources(PICTURES), source("list.csv", "x,y\n1,2\n"))
