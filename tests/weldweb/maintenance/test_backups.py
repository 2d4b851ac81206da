import gzip
import io
import json
import math
import tarfile
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import JSONField, Value

from annotations.models import Film, Project
from annotations.storage import files
from annotations.storage.files import original_name
from pipeline.errors import InputError
from tests.support.films import noise_png
from tests.support.races import on_own_connection
from tests.support.site import box, run_jobs, save
from weldweb.cli import backup as backup_command
from weldweb.jobs.models import Job
from weldweb.maintenance import archive
from weldweb.maintenance.backup import write_backup
from weldweb.maintenance.doctor import examine
from weldweb.maintenance.restore import restore
from weldweb.transfers.exports import start_export
from weldweb.transfers.imports import create_import, start_import
from weldweb.transfers.uploads import add_upload


def quietly(*_):
    pass


def all_rows():
    models = apps.get_models(include_auto_created=True)
    return {model: list(model._base_manager.order_by("pk").values()) for model in models}


def test_every_table_and_value_comes_back(films, project, tmp_path, start_afresh):
    odd = {"z": [1e-320, 0.1 + 0.2, 2**62], "a": "\\u0000 \t\n 선체 🔥 \u2028"}
    Film.objects.update(informativeness=1 / 3, summary=bytes(range(256)), weld="\\N\t\r\n")
    Film.objects.filter(pk=films[0].pk).update(region=Value(None, JSONField()))
    Film.objects.filter(pk=films[1].pk).update(region=None)
    Film.objects.filter(pk=films[2].pk).update(region=[[0.5, 0], [9, 0], [9, 9]])
    project.jobs.create(arguments=odd, command=uuid.uuid4(), state="failed")
    for name in ("weights/run-1-1.onnx", "new-kind/é", "recipe-cache/a.png", "checkpoints/run-1"):
        default_storage.save(name, ContentFile(name.encode()))
    deleted_id = project.jobs.create().pk
    project.jobs.filter(state="queued").delete()
    before, path = all_rows(), tmp_path / "backup.tar"
    SessionStore().create()

    backup = write_backup(path, quietly)
    left_out = set(connection.introspection.table_names()) - backup.manifest.tables.keys()
    assert left_out == {"django_migrations", "django_session", "jobs_worker"}
    assert (backup.file_count, backup.faults, path.stat().st_mode & 0o777) == (5, {}, 0o600)
    with pytest.raises(InputError, match="exists already"):
        write_backup(path, quietly)
    with pytest.raises(InputError, match="has accounts or projects"):
        restore(path, quietly)

    start_afresh()
    default_storage.save("new-kind/é", ContentFile(b"another installation's"))
    with pytest.raises(InputError, match="holds another new-kind/é"):
        restore(path, quietly)
    default_storage.delete("new-kind/é")
    assert restore(path, quietly).faults == {}
    assert all_rows() == before
    assert Film.objects.get(region__isnull=True) == films[1]
    assert sorted(default_storage.listdir("")[0]) == ["new-kind", "originals", "weights"]
    assert default_storage.open(original_name(films[0].file_sha256)).read() == noise_png(0)
    assert (save(films[0], []).number, project.jobs.create().pk) == (2, deleted_id + 1)


def test_labels_are_saved_meanwhile_and_it_holds_one_moment(films, tmp_path, start_afresh):
    def save_another(*_):
        with ThreadPoolExecutor(1) as other:
            boxes = [box(films[0], f"box{n}") for n in range(films[0].revision + 1)]
            other.submit(on_own_connection, lambda: save(films[0], boxes)).result()

    write_backup(tmp_path / "backup.tar", save_another)
    assert films[0].revision > 5
    start_afresh()
    restore(tmp_path / "backup.tar", quietly)
    assert (Film.objects.get(pk=films[0].pk).revision, examine(quietly).damage) == (1, [])


def test_lost_files_fail_the_command_but_keep_no_label_out(films, tmp_path, start_afresh, capsys):
    gone, garbled = (original_name(film.file_sha256) for film in films[:2])
    default_storage.delete(gone)
    default_storage.save(garbled, ContentFile(b"garbled"))
    with pytest.raises(InputError, match="missing or damaged: 2"):
        backup_command.run(tmp_path / "backup.tar", True)
    assert json.loads(capsys.readouterr().out)["faults"] == {gone: "missing", garbled: "damaged"}
    start_afresh()
    assert restore(tmp_path / "backup.tar", quietly).faults == {gone: "missing", garbled: "damaged"}
    assert [film.boxes.count() for film in Film.objects.all()] == [1, 1, 1]


def test_a_backup_appears_whole_or_not_at_all(films, tmp_path, monkeypatch):
    def fill_disk(*_):
        monkeypatch.setattr(files, "RESERVED_BYTES", math.inf)

    path = tmp_path / "out" / "backup.tar"
    with pytest.raises(InputError, match=r"was not written\. The disk is full"):
        write_backup(path, fill_disk)
    assert list(path.parent.iterdir()) == []
    monkeypatch.undo()
    with pytest.raises(InputError, match="File exists"):
        write_backup(path, lambda *_: path.write_text("came meanwhile"))
    assert [each.read_text() for each in path.parent.iterdir()] == ["came meanwhile"]


def repacked(content, change):
    """With hashes that match, and each member as `change(name, bytes)` gives it."""
    result = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(content)) as tar, tempfile.TemporaryFile() as hashes:
        writer = archive.Writer(result, hashes)
        for member in tar.getmembers()[:-1]:
            name, changed = change(member.name, tar.extractfile(member).read())
            writer.add(name, io.BytesIO(changed))
        writer.finish()
    return result.getvalue()


def test_a_bad_backup_is_refused_and_a_good_one_can_follow(
    films, tmp_path, start_afresh, monkeypatch
):
    path = tmp_path / "backup.tar"
    write_backup(path, quietly)
    good = path.read_bytes()
    monkeypatch.setattr(archive, "MAX_PART_BYTES", 2**20)

    def manifest(**changes):
        def change(name, old):
            is_manifest = name == "manifest.json"
            return name, json.dumps(json.loads(old) | changes).encode() if is_manifest else old

        return repacked(good, change)

    def rows(new):
        return repacked(good, lambda name, old: (name, new if "labelrevision" in name else old))

    start_afresh()
    for content, cause in [
        (b"", "not a weldweb backup"),
        (gzip.compress(good), "unpack it first"),
        (good[:300], "cut short"),
        (good[: len(good) // 2], "cut short"),
        (good[:-1], "cut short"),
        (good.replace(b"IDAT", b"IDAX", 1), "does not match its hash"),
        (good.replace(b"  files/originals", b"  files/originalz", 1), "not those that it lists"),
        (repacked(good, lambda n, old: (n.replace("originals", ".."), old)), "not those that it"),
        (manifest(format=2, tables=None), "newer weldweb"),
        (manifest(weldweb="999.0"), "newer weldweb"),
        (manifest(migrations=[["annotations", "9999_later"]]), "newer weldweb"),
        (manifest(made_at=None), "manifest can't be read"),
        (manifest(tables={}), "not those of its release"),
        (rows(b"not packed"), "can't be unpacked"),
        (rows(gzip.compress(bytes(2**21))), "unpacks to over 1 MiB"),
        (rows(gzip.compress(b"")), "not as many as it says"),
        (rows(gzip.compress(b"[1]\n")), "a row can't be read"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            restore(path, quietly)
        assert not Project.objects.exists()
    path.write_bytes(good)
    restore(path, quietly)
    assert Film.objects.count() == 3


def test_jobs_carry_on_or_end(films, project, tmp_path, start_afresh):
    whole, partial = (create_import(project, "film", None) for _ in range(2))
    for seed, batch in enumerate([whole, partial, partial], 3):
        add_upload(batch, f"{seed}.png", ContentFile(noise_png(seed)))
    for batch in (whole, partial):
        start_import(batch)
    command = start_export(project, "coco").job
    Job.objects.update(state="running", attempt=1)
    Job.objects.filter(pk=command.pk).update(command=uuid.uuid4())
    default_storage.delete(partial.uploads.first().stored_as)
    assert write_backup(tmp_path / "backup.tar", quietly).faults == {}

    start_afresh()
    restore(tmp_path / "backup.tar", quietly)
    run_jobs()
    states = [Job.objects.get(pk=job.pk).state for job in (whole.job, partial.job, command)]
    assert states == ["succeeded", "failed", "failed"]
    assert [film.name for film in Film.objects.all()] == ["0.png", "1.png", "2.png", "3.png"]
