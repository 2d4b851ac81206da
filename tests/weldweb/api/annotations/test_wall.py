import pytest

from tests.support.site import box, save


@pytest.fixture
def change(owner, film):
    """Sends a change for each box named, as the wall does."""
    save(film, [box(film, "a"), box(film, "b", x=50, class_index=1)])

    def change(**sides):
        boxes = [
            {"film": film.pk, "id": id, "was": was, "becomes": becomes}
            for id, (was, becomes) in sides.items()
        ]
        return owner.post(f"/api/projects/{film.project_id}/boxes", {"boxes": boxes}).status_code

    return change


def boxes_on(film):
    return sorted(film.revisions.latest("number").boxes, key=lambda each: each["id"])


def test_a_change_to_what_a_teammate_has_changed_is_a_clash(film, change):
    black, white = ({"class_id": each.pk} for each in film.project.classes.all())
    theirs = [box(film, "a", x=15), box(film, "b", x=50)]
    save(film, theirs)
    assert change(a=(black, white), b=(white, black)) == 409
    assert change(b=(white, None)) == 409
    assert boxes_on(film) == theirs
    assert change(a=(black, white)) == 204
    assert boxes_on(film)[0] == box(film, "a", x=15, class_index=1)


def test_deleted_boxes_are_brought_back_once(film, change):
    before = boxes_on(film)
    assert change(a=({}, None)) == 204
    assert boxes_on(film) == before[1:]
    assert [change(a=(None, {})), change(a=(None, {})), change(z=(None, {}))] == [204, 409, 400]
    assert boxes_on(film) == before
