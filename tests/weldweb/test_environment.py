import pytest

from pipeline.errors import InputError
from weldweb.environment import choice, number


def test_an_empty_setting_is_its_default_and_case_is_free(monkeypatch):
    monkeypatch.setenv("SIZE", "")
    monkeypatch.setenv("LEVEL", "debug")
    assert (number("SIZE", 10), choice("LEVEL", "INFO", "DEBUG")) == (10, "DEBUG")


@pytest.mark.parametrize("written", ["10 GB", "-1", "nan", "inf"])
def test_a_bad_setting_is_named(monkeypatch, written):
    monkeypatch.setenv("SETTING", written)
    with pytest.raises(InputError, match="SETTING must be a number from 0 up"):
        number("SETTING", 10)
    with pytest.raises(InputError, match="SETTING must be one of INFO, DEBUG"):
        choice("SETTING", "INFO", "DEBUG")
