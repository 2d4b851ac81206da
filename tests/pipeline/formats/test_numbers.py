import pytest

from pipeline.errors import InputError
from pipeline.formats.numbers import NumberReader


@pytest.mark.parametrize(
    ("cell", "others", "value"),
    [
        ("1.234", [], 1.234),
        ("0,234", [], 0.234),
        ("1,234", ["7.5"], 1234),
        ("1,234", ["7,5"], 1.234),
        ("1.234", ["7,5"], 1234),
        ("1.234,5", [], 1234.5),
        ("1\u202f234,5", [], 1234.5),
        ("1,234.5", [], 1234.5),
        ("12 mm", [], 12),
        ("1.5E+2", [], 150),
    ],
)
def test_spellings(cell, others, value):
    assert NumberReader([cell, *others]).read(cell, "x") == value


@pytest.mark.parametrize("cell", ["1,234", "nan", "1.2.3", "12%", "1_0", ""])
def test_what_is_in_doubt_is_refused(cell):
    with pytest.raises(InputError):
        NumberReader([cell]).read(cell, "x")
