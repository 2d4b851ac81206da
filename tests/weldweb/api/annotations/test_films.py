import io

import numpy as np
from PIL import Image

from pipeline.pictures import decode_png
from pipeline.preprocess import RECIPES, Stages
from tests.support.films import film_png, noise_png, small_film
from tests.support.site import box, import_files, run_jobs, save


def test_the_gallery_filters_and_pages(owner, project):
    import_files(project, {f"{name}.png": noise_png(seed) for seed, name in enumerate("cab")})
    a, b, c = project.films.all()
    save(b, [])

    def listed(query):
        page = owner.get(f"/api/projects/{project.pk}/films?{query}").json()
        return [film["name"] for film in page["results"]]

    assert listed("page_size=2&page=2") == ["c.png"]
    assert listed("is_read=false") == ["a.png", "c.png"]
    assert listed("search=B.") == ["b.png"]
    assert owner.get(f"/api/films/{c.pk}/neighbours").json() == {
        "previous": b.pk,
        "next": None,
        "next_unread": a.pk,
        "position": 3,
        "count": 3,
    }
    owner.delete(f"/api/films/{a.pk}")
    assert (listed(""), listed("binned=true")) == (["b.png", "c.png"], ["a.png"])


def test_two_people_saving_the_same_box_get_a_clash(owner, client_as, film):
    url, body = f"/api/films/{film.pk}/labels", {"base_revision": 0, "is_read": True}
    assert owner.get(url).json()["boxes"] == []
    assert owner.put(url, body | {"boxes": [box(film)]}).json()["author"] == "owner"
    clash = client_as("labeller").put(url, body | {"boxes": [box(film, x=99)]})
    assert (clash.status_code, clash.json()["clashing_ids"]) == (409, ["a"])
    assert owner.get(url).json()["boxes"] == [box(film)]
    assert owner.put(url, body | {"boxes": [box(film, x="nan")]}).status_code == 400


def test_flipping_a_labelled_film_asks_about_its_labels(owner, film):
    save(film, [box(film)])
    url = f"/api/films/{film.pk}"
    before = owner.get(url).json()
    assert owner.post(f"{url}/polarity", {"polarity": "inverted"}).status_code == 400
    for _ in range(2):
        after = owner.post(f"{url}/polarity", {"polarity": "inverted", "labels": "swap"}).json()
    assert after["picture_version"] != before["picture_version"]
    assert owner.get(f"{url}/labels").json()["boxes"] == [box(film, class_index=1)]
    tile = np.frombuffer(owner.get(f"{url}/tiles/film/0/0/0").content, "<u2")
    assert np.array_equal(tile, 255 - decode_png(noise_png(0)).ravel())


def test_tiles_hold_the_films_true_values(owner, project):
    import_files(project, {"a.png": film_png(0, 700, 200)})
    url = f"/api/films/{project.films.get().pk}/tiles/film"
    tile = np.frombuffer(owner.get(f"{url}/0/1/0").content, "<u2").reshape(200, 188)
    assert np.array_equal(tile, small_film(0, 700, 200).pixels[:, 512:])
    assert len(owner.get(f"{url}/1/0/0").content) == 350 * 100 * 2
    assert [owner.get(f"{url}/{place}").status_code for place in ("0/2/0", "2/0/0")] == [404, 404]


def test_a_recipe_runs_once_as_a_job_and_is_then_cached(owner, film):
    url, wanted = f"/api/films/{film.pk}", {"recipes": ["raw", "proposed"]}
    first, second = (owner.post(f"{url}/pictures", wanted).json() for _ in range(2))
    assert (first["ready"], first["job"]["id"]) == ([], second["job"]["id"])
    assert owner.get(f"{url}/tiles/proposed/0/0/0").status_code == 404
    run_jobs()
    assert owner.post(f"{url}/pictures", wanted).json() == {"ready": wanted["recipes"], "job": None}
    expected = Stages(decode_png(noise_png(0))).apply(RECIPES["proposed"])
    assert owner.get(f"{url}/tiles/proposed/0/0/0").content == expected.tobytes()
    assert np.array_equal(decode_png(owner.get(f"{url}/pictures/proposed").getvalue()), expected)


def test_labels_outside_an_edited_region_are_shown_and_the_region_survives_a_flip(owner, film):
    url = f"/api/films/{film.pk}"
    save(film, [box(film, "in"), box(film, "out", x=150)])
    points = [[0, 0], [100, 0], [100, 100], [0, 100]]
    assert owner.put(f"{url}/region", {"points": points}).json()["outside_count"] == 1
    assert owner.get(f"{url}/labels").json()["outside_region"] == ["out"]
    assert owner.get(f"/api/projects/{film.project_id}/films?outside=true").json()["count"] == 1
    flipped = owner.post(f"{url}/polarity", {"polarity": "inverted", "labels": "keep"}).json()
    assert flipped["region"] == points
    assert owner.put(f"{url}/region", {"points": [[0, 0], [1, 1], [2, 2]]}).status_code == 400
    found = owner.post(f"{url}/region").json()
    assert (found["region"], found["region_edited"], found["outside_count"]) == (None, False, 0)


def test_sizes_are_at_the_detector_until_the_film_is_calibrated(owner, project):
    scan = io.BytesIO()
    Image.open(io.BytesIO(noise_png(0))).save(scan, "PNG", dpi=(508, 508))
    import_files(project, {"a.png": scan.getvalue()})
    film = project.films.get()
    save(film, [box(film)])

    def flags():
        return {
            owner.get(f"/api/films/{film.pk}").json()["scale_at_detector"],
            owner.get(f"/api/projects/{project.pk}/dashboard").json()["sizes_at_detector"],
        }

    assert flags() == {True}
    owner.patch(f"/api/films/{film.pk}", {"mm_per_px": 0.04})
    assert flags() == {False}
