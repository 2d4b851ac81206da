"""Proposals from candidates, which need no training."""

import pytest

from tests.support.films import PORE_COLUMNS, noise_png, pores_png
from tests.support.site import box, import_files, run_jobs


@pytest.fixture
def film(project):
    import_files(project, {"a.png": pores_png(0)})
    return project.films.get()


def offer(client, film):
    client.post(f"/api/films/{film.pk}/proposals")
    run_jobs()
    return client.post(f"/api/films/{film.pk}/proposals").json()


def put(client, film, boxes, is_read=False):
    film.refresh_from_db()
    body = {"base_revision": film.revision, "is_read": is_read, "boxes": boxes}
    assert client.put(f"/api/films/{film.pk}/labels", body).status_code == 200


def test_a_proposal_is_a_label_only_once_it_is_saved_and_keeps_its_origin(owner, film):
    url = f"/api/films/{film.pk}"
    first, again = (owner.post(f"{url}/proposals").json() for _ in range(2))
    assert (first["state"], first["job"]["id"]) == ("searching", again["job"]["id"])
    best, second, third, *_ = offer(owner, film)["proposals"]
    assert min(abs(best["x"] + best["width"] / 2 - x) for x in PORE_COLUMNS) < 2
    assert owner.get(f"{url}/labels").json()["boxes"] == []

    boxes = [best, second | {"width": second["width"] + 1}, third | {"id": "mine"}]
    for saved in (boxes, [], boxes):
        put(owner, film, saved)
    origins = [(o["kind"], o["score"], o["adjusted"]) for o in owner.get(f"{url}/origins").json()]
    assert origins == [
        ("candidate", best["score"], False),
        ("candidate", second["score"], True),
        ("drawn", None, False),
    ]
    covering = [each["label_id"] for each in offer(owner, film)["proposals"][:3]]
    assert covering == [best["id"], second["id"], "mine"]
    put(owner, film, boxes, is_read=True)
    assert (offer(owner, film)["state"], offer(owner, film)["proposals"]) == ("read", [])


@pytest.mark.parametrize(
    ("route", "field"), [("dismissals", "dismissed"), ("rejections", "rejected")]
)
def test_a_dismissal_outlasts_the_search_and_can_be_taken_back(owner, film, route, field):
    url = f"/api/films/{film.pk}/{route}"
    before = offer(owner, film)["proposals"][0]
    assert owner.post(url, {"ids": ["proposal-99-0"]}).status_code == 400
    for _ in range(2):
        assert owner.post(url, {"ids": [before["id"]]}).status_code == 204
    film.window_high += 1
    film.save(update_fields=["window_high"])
    after = offer(owner, film)["proposals"]
    (twin,) = [each for each in after if each[field]]
    assert twin["id"] != before["id"]
    assert twin["x"] == pytest.approx(before["x"], abs=2)
    owner.post(url, {"ids": [twin["id"]], field: False})
    assert not any(each[field] for each in offer(owner, film)["proposals"])


def test_no_film_of_a_test_weld_gets_proposals_unless_an_owner_says_so(owner, project, film):
    import_files(project, {"b.png": noise_png(1), "welds.csv": "file,weld,split\nb.png,W,test"})
    owner.patch(f"/api/films/{film.pk}", {"weld": "W"})
    owner.post(f"/api/projects/{project.pk}/ranking")
    assert offer(owner, film)["state"] == "blind"
    assert not film.searches.exists()
    owner.patch(f"/api/projects/{project.pk}", {"blind_test_films": False})
    assert offer(owner, film)["state"] == "ready"


def test_films_are_ordered_by_doubt_and_a_read_weld_counts_for_less(owner, project, film):
    import_files(project, {"b.png": pores_png(1), "c.png": pores_png(2), "d.png": noise_png(0)})
    url = f"/api/projects/{project.pk}"

    def ranked():
        owner.post(f"{url}/ranking")
        run_jobs()
        return [each["id"] for each in owner.get(f"{url}/films?teaching=true").json()["results"]]

    first, second, third, last = ranked()
    doubts = [project.films.get(pk=id).searches.get().doubt for id in (first, second, third, last)]
    assert doubts == sorted(doubts, reverse=True)
    steps = owner.get(f"/api/films/{second}/neighbours?teaching=true").json()
    assert (steps["previous"], steps["next"], steps["position"]) == (first, third, 2)

    put(owner, project.films.get(pk=second), [box(film)], is_read=True)
    owner.post(f"{url}/films", {"ids": [first, second], "weld": "W"})
    assert ranked()[-1] == second
    assert project.films.get(pk=first).informativeness == doubts[0] / 2
