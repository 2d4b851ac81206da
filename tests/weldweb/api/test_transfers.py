import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.films import noise_png, yolo_dataset
from tests.support.site import run_jobs


def upload(client, project, files):
    batch = client.post(f"/api/projects/{project.pk}/imports", {"polarity": "film"}).json()
    url = f"/api/imports/{batch['id']}"
    for path, content in files.items():
        file = SimpleUploadedFile("blob", content.encode() if isinstance(content, str) else content)
        sent = client.post(f"{url}/files", {"file": file, "path": path}, format="multipart")
        assert sent.status_code == 204
    client.post(f"{url}/start")
    run_jobs()
    return url


def test_an_uploaded_dataset_is_imported_and_exported(owner, project, home):
    url = upload(owner, project, yolo_dataset(2) | {"broken.png": b""})
    batch = owner.get(url).json()
    assert batch["job"]["state"] == "succeeded"
    assert {name: n for name, n in batch["counts"].items() if n} == {
        "stored": 2,
        "labelled": 2,
        "refused": 1,
    }
    assert owner.get(f"{url}/items?outcome=refused").json()["results"][0]["path"] == "broken.png"
    assert list((home / "files" / "uploads").iterdir()) == []

    export = owner.post(f"/api/projects/{project.pk}/exports", {"format": "coco"}).json()
    run_jobs()
    download = owner.get(f"/api/exports/{export['id']}/download").getvalue()
    archive = zipfile.ZipFile(io.BytesIO(download))
    assert archive.namelist() == ["film-0.png", "film-1.png", "annotations.json"]
    assert len(json.loads(archive.read("annotations.json"))["annotations"]) == 8


def test_an_uploads_path_is_only_a_name(owner, project, home):
    url = upload(owner, project, {"../../outside.png": noise_png(0)})
    assert owner.get(f"{url}/items").json()["results"][0]["path"] == "outside.png"
    assert list(home.parent.rglob("outside.png")) == []
