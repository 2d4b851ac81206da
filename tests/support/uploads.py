"""Imports through the API, with the jobs run on the spot."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.site import run_jobs


def upload(client, project, files, polarity="film", **options):
    batch = client.post(f"/api/projects/{project.pk}/imports", {"polarity": polarity}).json()
    url = f"/api/imports/{batch['id']}"
    for path, content in files.items():
        file = SimpleUploadedFile("blob", content.encode() if isinstance(content, str) else content)
        sent = client.post(f"{url}/files", {"file": file, "path": path}, format="multipart")
        assert sent.status_code == 204
    client.post(f"{url}/start", options)
    run_jobs()
    return url


def act(client, url, action, body=None):
    """Posts to an import, runs the job, and gives the import as it then is."""
    response = client.post(f"{url}/{action}", body)
    assert response.status_code == 200, response.json()
    run_jobs()
    return client.get(url).json()


def messages(client, url, outcome):
    return [
        row["message"] for row in client.get(f"{url}/items?outcome={outcome}").json()["results"]
    ]
