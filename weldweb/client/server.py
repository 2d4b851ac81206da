import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pipeline.text import fold
from weldweb.client.connection import Connection
from weldweb.client.errors import NotFoundError, UnreachableError, WeldwebError
from weldweb.client.library import LibraryModel
from weldweb.client.projects import Project
from weldweb.client.studies import Study


class Client:
    """Signs in to a weldweb server with an API token, which you make on your account page.

    Args:
        url: The server's address. By default, `WELDWEB_URL` in the environment.
        token: By default, `WELDWEB_TOKEN` in the environment.
        quiet: Print no progress, reports or warnings on standard error.
        retry_seconds: How long to keep trying when the server stops answering.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        quiet: bool = False,
        retry_seconds: float = 120,
    ) -> None:
        url = os.environ.get("WELDWEB_URL", "") if url is None else url
        token = os.environ.get("WELDWEB_TOKEN", "") if token is None else token
        self._connection = Connection(url.strip(), token.strip(), quiet=quiet)
        self.url = self._connection.url
        session = self._connection.get("session")
        if not isinstance(session, dict) or not session.get("user"):
            raise UnreachableError(f"{self.url} is no weldweb server, or never got the token.")
        self.username: str = session["user"]["username"]
        # Only now, so that a wrong address fails at once.
        self._connection.retry_seconds = retry_seconds

    def projects(self) -> list[Project]:
        """Those that you are a member of, by name."""
        return [Project(self._connection, row) for row in self._connection.get_all("projects")]

    def project(self, name_or_id: str | int) -> Project:
        """One of your projects. Letter case doesn't matter in a name."""
        if not isinstance(name_or_id, str):
            return Project(self._connection, self._connection.get(f"projects/{name_or_id:d}"))
        found = [each for each in self.projects() if fold(each.name) == fold(name_or_id.strip())]
        if not found:
            raise NotFoundError(f"You are a member of no project called {name_or_id!r}.", 404)
        if len(found) > 1:
            ids = " or ".join(str(each.id) for each in found)
            raise WeldwebError(f"Several projects are called {name_or_id!r}. Give its id: {ids}.")
        return found[0]

    def create_project(
        self, name: str, description: str = "", *, exist_ok: bool = False
    ) -> Project:
        """Makes a project that you own. With `exist_ok`, one of that name serves instead."""
        if exist_ok:
            with suppress(NotFoundError):
                return self.project(name)
        body = {"name": name, "description": description}
        return Project(self._connection, self._connection.call("POST", "projects", json=body))

    def study(self, id: int) -> Study:
        """A study of any of your projects, such as one that an earlier script started."""
        return Study(self._connection, self._connection.get(f"studies/{id:d}"))

    def models(self) -> list[LibraryModel]:
        """Those in the installation's library."""
        return [LibraryModel(self._connection, row) for row in self._connection.get_all("models")]

    def model(self, name: str) -> LibraryModel:
        """One of the library's models, such as `starter`."""
        for model in self.models():
            if fold(model.name) == fold(name):
                return model
        raise NotFoundError(f"The library has no model called {name!r}.", 404)

    def add_model(self, path: str | os.PathLike[str], name: str, **options: Any) -> LibraryModel:
        """Adds an ONNX detector to the library, where every account can use it.

        Args:
            path: weldweb's own ONNX file, or an Ultralytics detection export.
            options: How an export was trained, as in `POST models`: its `recipe`, `scale`,
                `tile_px`, `mm_per_px`, `bead_crop` or `inverted`.
        """
        with Path(path).expanduser().open("rb") as stream:
            fields = {key: str(value) for key, value in options.items() if value is not None}
            form = {"data": {"name": name, **fields}, "files": {"file": ("model.onnx", stream)}}
            return LibraryModel(self._connection, self._connection.call("POST", "models", **form))

    def request(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        """Calls any route of the API, such as `request("GET", "runs/3/onnx")`.

        Gives the answer's JSON, or its bytes if it is a file.
        """
        path = path.lstrip("/").removeprefix("api/")
        return self._connection.call(method.upper(), path, json=body, params=query or None)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self.url!r}, username={self.username!r})"
