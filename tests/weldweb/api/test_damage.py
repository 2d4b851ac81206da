"""A damaged original or weights file is refused wherever it matters, and caches heal."""

import io
import shutil
import zipfile

import pytest
import tifffile
from django.core.files.base import ContentFile

from annotations.storage import files
from annotations.storage.files import original_name
from pipeline.pictures import decode_png
from tests.support.films import pores_dataset, pores_png
from tests.support.installation import PASSWORD
from tests.support.site import import_files, run_jobs, save
from weldweb.experiments.models import Run
from weldweb.jobs.models import Job
from weldweb.transfers.exports import start_export
from weldweb.transfers.imports import create_import
from weldweb.transfers.uploads import add_upload

STUDY = {"detector": "classic", "preset": "smoke"}
ADVICE = "Run `weldweb doctor`, which says how to mend it."


def plain_tiff(*pngs):
    """Uncompressed, so that it still decodes whatever happens to its rows."""
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as tiff:
        for png in pngs:
            tiff.write(decode_png(png), photometric="minisblack")
    return stream.getvalue()


def damage(path):
    """Overwrites bytes in its middle. Gives what it held."""
    sound = path.read_bytes()
    middle = len(sound) // 2
    path.write_bytes(
        sound[:middle] + bytes(b ^ 1 for b in sound[middle:][:400]) + sound[middle + 400 :]
    )
    return sound


def original_of(film, home):
    return home / "files" / original_name(film.file_sha256)


def error_of(client, path, body):
    """Of the jobs that the request starts."""
    last = Job.objects.order_by("pk").last()
    assert client.post(f"/api/{path}", body).status_code < 300
    run_jobs()
    return max(Job.objects.filter(pk__gt=last.pk if last else 0).values_list("error", flat=True))


@pytest.fixture
def tiff_film(project):
    import_files(project, {"seam 4.tif": plain_tiff(pores_png(9))})
    film = project.films.get(name="seam 4.tif")
    save(film, [])
    return film


@pytest.mark.parametrize("pictures", ["decoded", "originals", "raw"])
def test_an_export_names_a_damaged_or_missing_film(owner, project, tiff_film, home, pictures):
    export = owner, f"projects/{project.pk}/exports", {"format": "coco", "pictures": pictures}
    # This one fills the cache, which must not hide what follows.
    assert error_of(*export) == ""
    damage(original_of(tiff_film, home))
    assert error_of(*export) == f"The stored file of film seam 4.tif is damaged. {ADVICE}"
    original_of(tiff_film, home).unlink()
    assert error_of(*export) == f"The stored file of film seam 4.tif is missing. {ADVICE}"
    import_files(project, {"again.tif": plain_tiff(pores_png(9))})
    assert error_of(*export) == ""


def test_a_refused_export_leaves_its_folder_empty(project, film, tiff_film, home, tmp_path):
    save(film, [])
    damage(original_of(tiff_film, home))
    job = start_export(project, "yolo", folder=tmp_path / "out").job
    run_jobs()
    job.refresh_from_db()
    assert (job.state, list((tmp_path / "out").iterdir())) == ("failed", [])


def test_a_missing_upload_or_export_is_named(owner, project, tiff_film, home):
    assert error_of(owner, f"projects/{project.pk}/exports", {"format": "csv"}) == ""
    batch = create_import(project, "film", None)
    add_upload(batch, "b.png", ContentFile(pores_png(1)))
    for folder in ("exports", "uploads"):
        shutil.rmtree(home / "files" / folder)
    download = owner.get(f"/api/exports/{project.exports.get().pk}/download")
    assert download.json() == {"detail": "The export's file is missing. Export again."}
    assert error_of(owner, f"imports/{batch.pk}/start", {}) == ""
    item = batch.items.get()
    assert (item.path, item.outcome, "is missing" in item.message) == ("b.png", "refused", True)


def test_a_damaged_film_does_not_fail_the_import_of_others(project, home):
    def labelled(seed):
        return {
            f"{seed}.png": pores_png(seed),
            f"{seed}.txt": "0 .5 .5 .1 .1",
            "classes.txt": "pit",
        }

    import_files(project, labelled(0))
    original_of(project.films.get(), home).unlink()
    import_files(project, labelled(1))
    assert [film.label_count for film in project.films.all()] == [1, 1]


def test_a_large_file_is_hashed_once_for_its_frames_and_again_after_a_write(
    owner, project, home, monkeypatch
):
    import_files(project, {"clip.tif": plain_tiff(*map(pores_png, range(3)))})
    for film in project.films.all():
        save(film, [])
    hashed, hash_of = [], files.hash_of
    monkeypatch.setattr(files, "LARGE_BYTES", 1000)
    monkeypatch.setattr(files, "hash_of", lambda stream: hashed.append(1) or hash_of(stream))
    export = owner, f"projects/{project.pk}/exports", {"format": "coco"}
    assert (error_of(*export), len(hashed)) == ("", 1)
    damage(original_of(film, home))
    assert "is damaged" in error_of(*export)


def test_nothing_is_trained_promoted_or_signed_on_damaged_files(owner, project, tiff_film, home):
    import_files(project, pores_dataset())
    study = owner, f"projects/{project.pk}/studies", STUDY
    assert error_of(*study) == ""
    run, original = Run.objects.get(), original_of(tiff_film, home)
    sound_film = damage(original)
    assert "film seam 4.tif is damaged" in error_of(*study)
    original.write_bytes(sound_film)

    weights, promotion = home / "files" / run.weights, f"/api/runs/{run.pk}/promotion"
    bad_weights = f"The weights file of run {run.pk} is damaged. {ADVICE}"
    sound_weights = damage(weights)
    assert owner.post(promotion, {"detection_rate": 1}).json() == {"detail": bad_weights}
    assert owner.get(f"/api/runs/{run.pk}/weights").json() == {"detail": bad_weights}
    assert not run.promotions.exists()
    weights.write_bytes(sound_weights)
    assert owner.post(promotion, {"detection_rate": 1}).status_code == 201

    import_files(project, {"new.tif": plain_tiff(pores_png(8, count=0))})
    new = project.films.get(name="new.tif")
    assert error_of(owner, f"projects/{project.pk}/inspections", {"films": [new.pk]}) == ""
    shown = owner.post(f"/api/films/{new.pk}/proposals").json()["proposals"]
    save(new, [])
    owner.post(f"/api/films/{new.pk}/dismissals", {"ids": [each["id"] for each in shown]})

    def sign():
        weld = f"/api/inspections/{new.inspection.pk}"
        body = {"decision": "accepted", "reader": "A. Reader", "password": PASSWORD}
        return owner.post(f"{weld}/verdict", body | {"version": owner.get(weld).json()["version"]})

    for path, cause in (
        (original_of(new, home), "film new.tif is damaged"),
        (weights, bad_weights),
    ):
        sound = damage(path)
        assert cause in sign().json()["detail"]
        path.write_bytes(sound)
    report = f"/api/verdicts/{sign().json()['id']}/report.pdf"
    assert owner.get(report).getvalue().startswith(b"%PDF")
    damage(home / "files" / project.verdicts.get().pdf_name)
    assert "The signed report on weld new.tif is damaged" in owner.get(report).json()["detail"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        damage,
    ],
    ids=["emptied", "cut short", "overwritten"],
)
def test_damaged_caches_are_made_again(owner, project, tiff_film, home, spoil):
    film = f"/api/films/{tiff_film.pk}"
    owner.post(f"{film}/pictures", {"recipes": ["raw"]})
    run_jobs()

    def pictures():
        paths = ("thumbnail", "tiles/film/0/0/0", "tiles/raw/0/0/0", "pictures/raw")
        shown = [owner.get(f"{film}/{path}") for path in paths]
        assert [each.status_code for each in shown] == [200] * 4
        export = owner.post(
            f"/api/projects/{project.pk}/exports", {"format": "voc", "pictures": "raw"}
        )
        run_jobs()
        download = owner.get(f"/api/exports/{export.json()['id']}/download").getvalue()
        with zipfile.ZipFile(io.BytesIO(download)) as archive:
            exported = [archive.read(name) for name in archive.namelist() if name.endswith(".png")]
        return [each.getvalue() for each in shown] + exported

    sound = pictures()
    cached = [path for path in home.rglob("*") if path.suffix in (".npy", ".jpg", ".png")]
    assert len(cached) == 4
    for path in cached:
        spoil(path)
    assert pictures() == sound


def test_a_damaged_film_is_neither_shown_nor_cached(owner, project, tiff_film, home):
    tile = f"/api/films/{tiff_film.pk}/tiles/film/0/0/0"
    sound = owner.get(tile).content
    damage(original_of(tiff_film, home))
    next(home.rglob("0.npy")).unlink()
    assert "seam 4.tif is damaged" in owner.get(tile).json()["detail"]
    import_files(project, {"seam 4.tif": plain_tiff(pores_png(9))})
    assert owner.get(tile).content == sound
