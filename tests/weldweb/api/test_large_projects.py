"""What keeps a large project quick must not change any answer."""

from bisect import bisect_right
from collections import Counter
from importlib import import_module

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.films.editing import set_polarity
from annotations.labels.history import restore
from annotations.labels.saving import defects_in, revision_of, save_labels
from annotations.models import CurrentBox, EditedFilm, Film
from annotations.projects.dashboard import dashboard_of
from annotations.transfer.importing.labels import undo_imported_labels
from tests.support.films import noise_png
from tests.support.site import box, import_files, perfect, save, score_as_if_trained
from weldweb.experiments.models import SavedPreset
from weldweb.experiments.saved_presets import save_preset
from weldweb.experiments.studies import start_study


def add_films(project, seeds, author):
    rows = "".join(f"{seed}.png,W{seed}\n" for seed in seeds)
    files = {f"{seed}.png": noise_png(seed) for seed in seeds}
    import_files(project, files | {"welds.csv": f"file,weld\n{rows}"})
    for film in project.films.filter(revision=0):
        boxes = [box(film, "a"), box(film, "b", 50) | {"width": 20 + film.pk % 50}]
        edit(film, [*boxes, box(film, "c", 90, class_index=1) | {"uncertain": True}], author)


def edit(film, boxes, author):
    film.refresh_from_db()
    save_labels(film, base_revision=film.revision, boxes=boxes, is_read=True, author_id=author.pk)


def test_the_number_of_queries_does_not_grow(owner, client_as, project):
    def grow(seeds, recipes, author):
        add_films(project, seeds, author)
        project.readings.create(film=project.films.get(name=f"{seeds[0]}.png"), reader=author)
        study = start_study(project, preset="smoke", recipes=recipes, seeds=len(recipes))
        score_as_if_trained(lambda run, entry: perfect(entry))
        save_preset(SavedPreset(project=project), name=f"own-{study.pk}", preset="smoke")
        return f"snapshots/{study.snapshot_id}"

    def queries_with(snapshot):
        url, class_id = f"projects/{project.pk}", project.classes.first().pk
        key = owner.get(f"/api/{snapshot}/leaderboard").json()["rows"][0]["key"]
        filters = ["", "teaching=true", "search=png", "state=read", "split=train", "assignee=0"]
        filters += [f"class_id={class_id}", f"editor={owner.user.pk}", "queue=true", "outside=true"]
        parts = ["members", "jobs", "readings", "dashboard", "boxes", "snapshots", "studies"]
        parts += ["presets"]
        paths = [
            *("projects", url, f"films/{project.films.first().pk}/neighbours"),
            *(f"{url}/films?{each}" for each in filters),
            *(f"{url}/{part}" for part in parts),
            *(f"{snapshot}/{part}" for part in ("leaderboard", "films")),
            f"{snapshot}/difference?first={key}&second={key}&split=train",
        ]
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert owner.get(f"/api/{path}").status_code == 200
            counts.append(len(queries))
        return counts

    few = queries_with(grow(range(3), ["raw"], owner.user))
    owner.post("/api/projects", {"name": "Another"})
    owner.post(f"/api/projects/{project.pk}/classes", {"name": "slag"})
    assert queries_with(grow(range(3, 8), ["raw", "typical"], client_as("labeller").user)) == few
    assert max(few) <= 11


@pytest.mark.parametrize(
    "listing", ["films?", "films?teaching=true&", "boxes?", "boxes?order=largest&"]
)
def test_pages_from_either_end_make_up_the_whole_list(owner, project, listing):
    add_films(project, range(7), owner.user)
    url = f"/api/projects/{project.pk}/{listing}"
    whole = owner.get(url).json()["results"]
    pages = [owner.get(f"{url}page_size=2&page={n + 1}") for n in range((len(whole) + 1) // 2)]
    assert [row for page in pages for row in page.json()["results"]] == whole
    assert len(whole) == (21 if "boxes" in listing else 7)


def test_films_of_a_class_are_counted_as_they_are_listed(owner, project):
    add_films(project, range(5), owner.user)
    binned, blind, clean, unread, _ = project.films.all()
    owner.delete(f"/api/films/{binned.pk}")
    project.readings.create(film=blind, reader=owner.user)
    save(clean, [])
    save(unread, [box(unread)], is_read=False)
    url = f"/api/projects/{project.pk}/films?class_id={project.classes.first().pk}"
    for more, count in {"": 2, "&is_read=false": 1, "&binned=true": 1, "&queue=true": 0}.items():
        page = owner.get(url + more).json()
        assert (page["count"], len(page["results"])) == (count, count)


def test_a_save_answers_with_the_film_as_it_left_it(owner, film):
    url, labels = f"/api/films/{film.pk}", {"is_read": True, "boxes": [box(film)]}
    saved = owner.put(f"{url}/labels", labels | {"base_revision": 0}).json()
    assert saved["film"] == owner.get(url).json()
    assert (saved["author"], saved["film"]["state"], saved["film"]["label_count"]) == (
        "owner",
        "read",
        1,
    )
    assert owner.get(f"/api/films/{2**70}/labels").status_code == 404


def recount(project, unit, steps):
    """From the revisions, which are the truth."""
    counts = Counter()
    for film in project.films.filter(binned_at=None):
        boxes = defects_in(revision_of(film, film.revision).boxes)
        authors = film.revisions.filter(source="editor").exclude(author=None)
        counts.update(("edited", author) for author in {each.author_id for each in authors})
        counts.update(("films", class_id) for class_id in {each["class_id"] for each in boxes})
        for each in boxes:
            size = max(each["width"], each["height"]) * (film.mm_per_px if unit == "mm" else 1)
            counts[bisect_right(steps, size) - 1, each["class_id"]] += 1
            counts["uncertain", each["class_id"]] += each["uncertain"]
    return counts


def assert_dashboard_is_right(project, unit):
    board = dashboard_of(project)
    shown = Counter({("edited", own["user_id"]): own["films_edited"] for own in board["people"]})
    for own in board["classes"]:
        figures = {"films": own["films"], "uncertain": own["uncertain"]}
        for name, count in (figures | dict(enumerate(own["sizes"]))).items():
            shown[name, own["class_id"]] = count
    assert board["size_unit"] == unit
    assert shown == recount(project, unit, board["size_steps"])


def test_the_dashboard_follows_every_kind_of_change(owner, client_as, project):
    add_films(project, range(3), owner.user)
    (a, b, c), other, url = (
        project.films.all(),
        client_as("labeller").user,
        f"/api/projects/{project.pk}",
    )
    b.mm_per_px = 0.3
    changes = [
        ("px", lambda: edit(a, [box(a, "b", 50), box(a, "d") | {"class_id": None}], other)),
        ("px", lambda: owner.post(f"{url}/films", {"ids": [a.pk, b.pk], "mm_per_px": 0.05})),
        ("mm", lambda: owner.delete(f"/api/films/{c.pk}")),
        ("mm", lambda: edit(c, [box(c, "in the bin")], other)),
        ("px", lambda: owner.post(f"/api/films/{c.pk}/restore")),
        ("mm", lambda: project.films.filter(mm_per_px=None).update(mm_per_px=0.5)),
        ("mm", lambda: b.save(update_fields=["mm_per_px"])),
        ("mm", lambda: Film.objects.bulk_update([Film(pk=b.pk, mm_per_px=0.01)], ["mm_per_px"])),
        ("mm", lambda: set_polarity(b, "inverted", "swap", other.pk)),
        ("mm", lambda: restore(a, 1, 2, other.pk)),
        ("mm", lambda: undo_imported_labels(b, 2, other.pk)),
        ("mm", lambda: save(c, [])),
    ]
    for unit, change in changes:
        before = (
            recount(project, "px", [0]),
            list(project.films.values_list("mm_per_px", "revision")),
        )
        change()
        assert_dashboard_is_right(project, unit)
        assert before != (
            recount(project, "px", [0]),
            list(project.films.values_list("mm_per_px", "revision")),
        )


def test_the_upgrade_counts_earlier_labels(owner, project):
    add_films(project, range(3), owner.user)
    project.films.update(mm_per_px=0.1)
    owner.delete(f"/api/films/{project.films.first().pk}")
    CurrentBox.objects.update(size_px=0, size_mm=None, binned=False, first_of_class=False)
    EditedFilm.objects.all().delete()
    upgrade = import_module("annotations.migrations.0004_counting_in_indexes")
    with connection.cursor() as cursor:
        cursor.execute(upgrade.COPY_TO_BOXES)
        cursor.execute(upgrade.RECORD_EDITS)
    assert_dashboard_is_right(project, "mm")
