import pytest

from annotations.labels.merging import LabelClashError
from pipeline.errors import InputError
from tests.support.site import box, save


def test_each_save_appends_a_revision_and_a_repeat_does_not(film):
    save(film, [box(film)], base=0)
    save(film, [box(film)], base=0)
    save(film, [box(film, x=50)], base=1)
    assert [r.boxes[0]["x"] for r in film.revisions.order_by("number")] == [10, 50]
    assert (film.revision, film.label_count, film.is_read) == (2, 1, True)


def test_edits_to_different_boxes_merge(film):
    save(film, [box(film, "a"), box(film, "b"), box(film, "c")], is_read=False)
    save(film, [box(film, "a", x=70), box(film, "b"), box(film, "c"), box(film, "d")], base=1)
    merged = save(film, [box(film, "a"), box(film, "c"), box(film, "e")], base=1, is_read=False)
    assert {each["id"]: each["x"] for each in merged.boxes} == {"a": 70, "c": 10, "d": 10, "e": 10}
    assert merged.is_read


@pytest.mark.parametrize("mine", [[90], []], ids=["moved elsewhere", "deleted"])
def test_a_real_clash_overwrites_nothing(film, mine):
    save(film, [box(film)])
    save(film, [box(film, x=70)], base=1)
    with pytest.raises(LabelClashError) as clash:
        save(film, [box(film, x=x) for x in mine], base=1)
    assert (clash.value.box_ids, clash.value.current.boxes[0]["x"]) == (["a"], 70)
    assert film.revisions.count() == 2


def test_an_overhanging_box_is_clipped(film):
    assert save(film, [box(film, x=190)]).boxes[0]["width"] == 10


@pytest.mark.parametrize("change", [{"x": 500}, {"width": -5}, {"class_id": 0}, {"id": "b"}])
def test_a_bad_box_saves_nothing(film, change):
    with pytest.raises(InputError):
        save(film, [box(film) | change, box(film, "b")])
    assert not film.revisions.exists()
