from pipeline.detect.indications import indication_classes


def test_a_crack_is_never_passed_off_as_another_class():
    assert indication_classes(["black defect", "white defect"]) == ["black defect", "white defect"]
    names = indication_classes(["Pore", "Riss"])
    assert names[:4] == ["Pore", "Riss", "slag", "longitudinal_crack"]
    assert "pore" not in names
