"""Deleting for good, which needs the bin first."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotations.models import Film, LabelRevision
from annotations.projects.managing import create_project
from annotations.storage.files import original_name, stored_files
from tests.support.films import noise_png, pores_dataset
from tests.support.races import on_own_connection
from tests.support.site import box, import_files, run_jobs, save
from weldweb.experiments.studies import start_study
from weldweb.maintenance import deleting
from weldweb.maintenance.backup import write_backup
from weldweb.transfers.exports import start_export
from weldweb.transfers.imports import create_import
from weldweb.transfers.uploads import add_upload


@pytest.fixture
def delete(owner, project):
    """Gives the refusal, if there is one."""

    def delete(*films, confirmation="hull 7"):
        url = f"/api/projects/{project.pk}{'/films' * bool(films)}/delete"
        which = {"ids": [each.pk for each in films]} if films else {}
        response = owner.post(url, {**which, "confirmation": confirmation})
        return None if response.status_code < 300 else response.json()["detail"]

    return delete


def is_stored(film):
    return default_storage.exists(original_name(film.file_sha256))


def test_a_film_goes_with_its_labels_and_a_shared_file_stays(owner, project, delete):
    import_files(project, {f"{n}.png": noise_png(n) for n in range(3)})
    import_files(create_project("Other"), {"same.png": noise_png(1)})
    own, shared, kept = project.films.all()
    for film in (own, shared, kept):
        save(film, [box(film)])
        film.comments.create(author=owner.user, text="x")
    project.readings.create(film=own, reader=owner.user).revisions.create(number=1)
    owner.delete(f"/api/films/{own.pk}")
    assert delete(own, shared) == "Nothing was deleted. 1.png is not in the bin."
    owner.delete(f"/api/films/{shared.pk}")
    assert "type the project's name" in delete(own, confirmation="Hull 8")
    assert "not in this project" in delete(Film.objects.get(name="same.png"))
    start_export(project, "coco")
    assert "another job is at work" in delete(own)
    run_jobs()
    assert (
        "in the bin, as 0.png. Restore it" in import_files(project, {"a.png": noise_png(0)})[0][2]
    )

    assert delete(own, shared) is None
    assert (project.films.get(), LabelRevision.objects.get().film) == (kept, kept)
    assert [is_stored(film) for film in (own, shared, kept)] == [False, True, True]
    assert import_files(project, {"a.png": noise_png(0)})[0][0] == "stored"


def test_what_a_snapshot_or_verdict_needs_stays(owner, project, film, delete):
    import_files(project, pores_dataset())
    study = start_study(project, preset="smoke", detector="classic", recipes=["raw"], seeds=1)
    trained_on = study.snapshot.films.filter(split="train").get().film
    signed = {"signer": owner.user, "signed_at": timezone.now(), "record": {}}
    project.verdicts.create(weld=project.welds.create(key="w"), **signed).films.add(film)
    project.films.update(binned_at=timezone.now())
    run_jobs()
    assert study.runs.get().evaluations.count() == 3
    assert "part of a snapshot" in delete(trained_on)
    assert "a.png is part of a signed verdict" in delete(film)
    owner.delete(f"/api/projects/{project.pk}")
    assert "signed verdicts, which are never deleted" in delete()
    assert (project.films.count(), is_stored(film)) == (4, True)


def test_a_project_goes_whole_and_takes_nothing_else(owner, project, delete, monkeypatch):
    def row_counts():
        ours = ("annotations", "assistance", "experiments", "inspection", "transfers")
        return {m: m.objects.count() for m in apps.get_models() if m._meta.app_label in ours}

    before, other = row_counts(), create_project("Other")
    import_files(other, {"same.png": noise_png(0)})
    expected = {model: count - before[model] for model, count in row_counts().items()}
    import_files(project, pores_dataset() | {"a.png": noise_png(0)})
    study = start_study(project, preset="smoke", detector="classic", recipes=["raw"], seeds=1)
    start_export(project, "coco")
    run_jobs()
    owner.post(f"/api/runs/{study.runs.get().pk}/promotion", {"detection_rate": 1})
    owner.post(f"/api/projects/{project.pk}/inspections", {"films": [project.films.last().pk]})
    run_jobs()
    add_upload(create_import(project, "film", None), "waiting.png", ContentFile(b"x"))
    assert delete() == "The project is not in the bin."
    owner.delete(f"/api/projects/{project.pk}")
    job = project.jobs.create(state="running")
    assert "being stopped" in delete()
    project.jobs.filter(pk=job.pk, cancel_requested=True).update(state="cancelled")

    monkeypatch.setattr(deleting, "FILMS_AT_ONCE", 3)
    assert delete() is None
    assert row_counts() == expected
    folders = ("originals", "weights", "exports", "uploads")
    names = [file.name for folder in folders for file in stored_files(folder)]
    assert names == [original_name(other.films.get().file_sha256)]


def test_nothing_goes_during_a_backup(transactional_db, owner, film, delete, tmp_path, monkeypatch):
    monkeypatch.setattr(deleting, "WAIT_SECONDS", 0)
    owner.delete(f"/api/films/{film.pk}")
    refusals = set()

    def try_deleting(*_):
        with ThreadPoolExecutor(1) as other:
            refusals.add(other.submit(on_own_connection, lambda: delete(film)).result())

    assert write_backup(tmp_path / "backup.tar", try_deleting).faults == {}
    (refusal,) = refusals
    assert (refusal.startswith("A backup"), delete(film)) == (True, None)
