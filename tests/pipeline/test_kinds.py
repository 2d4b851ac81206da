import pytest

from pipeline.kinds import KINDS, class_for, is_planar, kinds_named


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
        ("pore", ["crack", "GasPore"], 1),
        ("undercut", ["prohibited"], None),
        ("lack_of_fusion", ["diffusion"], None),
        ("incomplete_penetration", ["over-penetration"], None),
    ],
)
def test_a_kind_takes_the_class_that_is_named_for_it(kind, names, expected):
    assert class_for(kind, names) == expected


def test_a_number_names_a_class_in_any_language_and_the_nearest_number_wins():
    names, numbers = ["Pore", "Riss", "Querriss", "Bindefehler"], ["", "100", "102", "400"]
    kinds = ["longitudinal_crack", "transverse_crack", "lack_of_fusion", "slag"]
    assert [class_for(kind, names, numbers) for kind in kinds] == [1, 2, 3, None]


def test_each_kind_is_known_by_its_own_name_first():
    assert [kinds_named(kind)[0] for kind in KINDS] == list(KINDS)


def test_cracks_and_lack_of_fusion_or_penetration_are_planar():
    planar = ["crater crack", "LoF", "LOP", "LackOfFusion", "insufficient penetration"]
    names = [*planar, "excessive penetration", "slag", "defect"]
    assert list(filter(is_planar, names)) == planar
