import os
from contextlib import suppress
from typing import Any, Self

from pipeline.text import fold
from weldweb.client.connection import Connection
from weldweb.client.errors import NotFoundError, UnreachableError, WeldwebError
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
