import pytest

from pipeline.detect.indications import class_for, indication_classes


@pytest.mark.parametrize(
    ("kind", "names", "expected"),
    [
        ("pore", ["clustered porosity", "Gas Pore"], 1),
        ("pore", ["crack", "air-hole"], 1),
        ("pore", ["support", "crack"], None),
        ("transverse_crack", ["longitudinal crack", "transverse_crack"], 1),
        ("longitudinal_crack", ["defect", "Cracks"], 1),
        ("incomplete_penetration", ["excess penetration", "lack of penetration"], 1),
        ("lack_of_fusion", ["white defect", "black defect"], 1),
        ("tungsten", ["black defect", "white defect"], 1),
        ("tungsten", ["black defect", "pore"], None),
        ("slag", ["Defect"], 0),
    ],
)
def test_a_kind_takes_the_class_that_is_named_for_it(kind, names, expected):
    assert class_for(kind, names) == expected


def test_a_crack_is_never_passed_off_as_another_class():
    assert indication_classes(["black defect", "white defect"]) == ["black defect", "white defect"]
    names = indication_classes(["Pore", "Riss"])
    assert names[:4] == ["Pore", "Riss", "slag", "longitudinal_crack"]
    assert "pore" not in names
