import pytest

from tests.support.site import box, run_jobs


@pytest.fixture
def second(client_as):
    return client_as("labeller", "second")


@pytest.fixture
def url(owner, second, film):
    """Of a second reading of a film on which the owner drew three boxes."""
    boxes = [box(film, "same", 10), box(film, "class", 50), box(film, "missed", 90)]
    owner.put(f"/api/films/{film.pk}/labels", {"base_revision": 0, "is_read": True, "boxes": boxes})
    wanted = {"share": 1, "readers": [owner.user.pk, second.user.pk]}
    assert owner.post(f"/api/projects/{film.project_id}/readings", wanted).json() == {"count": 1}
    return f"/api/readings/{second.get(f'/api/films/{film.pk}').json()['my_reading']}"


def test_the_second_reader_sees_nothing_of_the_first(owner, second, film, url):
    for part in (
        "labels",
        "revisions",
        "revisions/1",
        "comments",
        "review",
        "origins",
        "predictions?study=1",
    ):
        assert second.get(f"/api/films/{film.pk}/{part}").status_code == 403
    project = f"/api/projects/{film.project_id}"
    assert second.get(f"{project}/films").json()["results"][0]["label_count"] == 0
    assert second.get(f"{project}/boxes").json()["count"] == 0
    assert second.get(url).json()["pairs"] == []
    assert owner.get(f"{url}/labels").status_code == 403


def test_the_second_reader_gets_no_export_and_no_proposals_until_they_finish(
    owner, second, film, url
):
    exports = f"/api/projects/{film.project_id}/exports"
    download = f"/api/exports/{owner.post(exports, {'format': 'csv'}).json()['id']}/download"
    run_jobs()
    assert "second reader of a.png" in second.post(exports, {"format": "csv"}).json()["detail"]
    assert second.get(download).status_code == 403
    assert second.post(f"/api/films/{film.pk}/proposals").status_code == 403
    second.post(f"{url}/finish", {"revision": 0})
    assert second.get(download).status_code == 200


def test_agreement_and_settling(owner, second, film, url):
    boxes = [box(film, "1", 12), box(film, "2", 50, class_index=1), box(film, "3", 150)]
    second.put(f"{url}/labels", {"base_revision": 0, "is_read": False, "boxes": boxes})
    assert owner.delete(url).status_code == 400
    assert second.post(f"{url}/finish", {"revision": 1}).json()["differences"] == 3
    late = {"base_revision": 1, "is_read": False, "boxes": []}
    assert second.put(f"{url}/labels", late).status_code == 400

    black, white = owner.get(f"/api/projects/{film.project_id}/agreement").json()
    assert (black["both"], black["only_first"], black["only_second"]) == (1, 2, 1)
    assert (black["agreement"], white["agreement"]) == (2 / 5, 0)

    choices = {"first:class": "second", "first:missed": "neither"}
    assert owner.post(f"{url}/settle", {"choices": choices}).status_code == 400
    owner.post(f"{url}/settle", {"choices": choices | {"second:3": "second"}})
    settled = second.get(f"/api/films/{film.pk}/labels").json()["boxes"]
    assert [(each["x"], each["class_id"]) for each in settled] == [
        (10, black["class_id"]),
        (50, white["class_id"]),
        (150, black["class_id"]),
    ]
