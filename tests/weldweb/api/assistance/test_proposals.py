"""Proposals from the starter, where no model is in use."""

import pytest

from annotations.projects.class_sets import add_class_set
from pipeline.pictures import encode_png
from tests.support import welds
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
        ("model", best["score"], False),
        ("model", second["score"], True),
        ("drawn", None, False),
    ]
    covering = [each["label_id"] for each in offer(owner, film)["proposals"][:3]]
    assert covering == [best["id"], second["id"], "mine"]
    put(owner, film, boxes, is_read=True)
    assert (offer(owner, film)["state"], offer(owner, film)["proposals"]) == ("read", [])


def test_the_first_film_gets_proposals_in_the_project_s_own_classes(owner, project):
    pixels = welds.with_spot(welds.with_spot(welds.sound_weld(), 150, 7), 750, 5, contrast=40)
    pixels = welds.with_line(pixels, [(460, 180), (466, 215), (458, 245), (463, 280)])
    import_files(project, {"a.png": encode_png(welds.eight_bit(pixels))})

    def proposed():
        own = offer(owner, project.films.get())
        shown = [each for each in own["proposals"] if each["score"] >= own["threshold"]]
        assert {each["proposer"] for each in shown} == {"the starter"}
        shown.sort(key=lambda each: each["x"])
        return [(project.classes.get(pk=p["class_id"]).name, p["looks_like"]) for p in shown]

    black, white = "black defect", "white defect"
    assert proposed() == [(black, "pore"), (black, "transverse crack"), (white, "tungsten")]
    add_class_set(project, "iso-6520-1")
    names = ["gas pore", "transverse crack", "tungsten inclusion"]
    assert proposed() == [(name, None) for name in names]
    project.classes.filter(name__contains="crack").delete()
    assert proposed()[1] == ("lack of fusion", "transverse crack")


def test_a_label_from_an_earlier_release_s_candidate_keeps_its_origin(owner, film):
    rows = [[10, 10, 5, 5, 1, 0.8]]
    old = film.searches.create(picture="old", rows=rows, doubt=0, indication_count=0, top_score=0.8)
    put(owner, film, [box(film) | {"id": f"proposal-{old.pk}-0"}])
    (origin,) = owner.get(f"/api/films/{film.pk}/origins").json()
    assert (origin["kind"], origin["proposer"], origin["score"]) == ("candidate", None, 0.8)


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
    import_files(project, {"b.png": pores_png(1), "c.png": pores_png(2), "d.png": pores_png(3, 1)})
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
