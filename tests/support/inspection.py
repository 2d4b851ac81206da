"""A reader at work, through the API."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.films import noise_png
from tests.support.installation import PASSWORD
from tests.support.site import run_jobs


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


class Reader:
    """Films are 200 × 100 px at 0.5 mm per px, and films and welds go by their names."""

    def __init__(self, client, project):
        self.client, self.project, self.url = client, project, f"/api/projects/{project.pk}"

    def get(self, path, **query):
        return ok(self.client.get(f"{self.url}/{path}", query))

    def drop(self, files, start=None, **options):
        """Gives the import, with its `items`."""
        body = {"polarity": "film", "inspect": True} | options
        url = f"/api/imports/{ok(self.client.post(f'{self.url}/imports', body))['id']}"
        for name, content in files.items():
            file = SimpleUploadedFile(
                name, content.encode() if isinstance(content, str) else content
            )
            ok(self.client.post(f"{url}/files", {"file": file}, format="multipart"))
        ok(self.client.post(f"{url}/start", start or {}))
        run_jobs()
        batch = ok(self.client.get(url))
        assert batch["job"]["state"] == "succeeded", batch["job"]
        return batch | {"items": ok(self.client.get(f"{url}/items"))["results"]}

    def shoot(self, weld, *names, **options):
        first = self.project.films.count()
        files = {name: noise_png(first + n) for n, name in enumerate(names)}
        rows = "".join(f"{name},{weld},0.5\n" for name in names)
        return self.drop(files | {"welds.csv": f"file,weld,mm_per_px\n{rows}"}, **options)

    def film(self, name):
        return self.project.films.get(name=name)

    def film_url(self, name):
        return f"/api/films/{self.film(name).pk}"

    def read(self, name, *boxes, acceptable=None):
        """Each box is x, y, width and height, and gets its place in the list as its id."""
        class_id = self.project.classes.first().pk
        stored = [
            {
                "id": str(n),
                "class_id": class_id,
                **dict(zip(("x", "y", "width", "height"), box, strict=True)),
            }
            for n, box in enumerate(boxes)
        ]
        body = {"base_revision": self.film(name).revision, "is_read": True, "boxes": stored}
        ok(self.client.put(f"{self.film_url(name)}/labels", body))
        if acceptable is not None:
            ok(self.mark(name, [each["id"] for each in stored], acceptable))

    def mark(self, name, ids, acceptable, **changes):
        body = {"revision": self.film(name).revision, "indications": ids, "acceptable": acceptable}
        return self.client.post(f"{self.film_url(name)}/marks", body | changes)

    def record(self, name, **details):
        return ok(self.client.patch(f"{self.film_url(name)}/inspection", details))["record"]

    def change(self, name, **details):
        ok(self.client.post(f"{self.url}/films", {"ids": [self.film(name).pk], **details}))

    def weld_url(self, name):
        return f"/api/welds/{self.project.welds.get(name=name).pk}"

    def weld(self, name):
        return ok(self.client.get(self.weld_url(name)))

    def try_signing(self, name, decision, **changes):
        body = {"version": self.weld(name)["version"], "decision": decision, "reader": "A. Reader"}
        url = f"{self.weld_url(name)}/verdict"
        return self.client.post(url, body | {"password": PASSWORD} | changes)

    def sign(self, name, decision, **changes):
        return ok(self.try_signing(name, decision, **changes))

    def refusal(self, name, decision="accepted"):
        response = self.try_signing(name, decision)
        assert response.status_code == 400
        return response.json()["detail"]

    def signed_record(self, verdict):
        return ok(self.client.get(f"/api/verdicts/{verdict['id']}"))["record"]

    def states(self):
        """As the list shows them, which must be as they are counted."""
        states = {each["name"]: each["state"] for each in self.get("welds")["results"]}
        counts = self.get("register")["counts"]
        assert counts == {state: list(states.values()).count(state) for state in counts}
        return states
