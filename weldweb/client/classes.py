"""A project's classes, which the API knows by id and scripts by name."""

from collections.abc import Iterable

from weldweb.client.connection import Connection
from weldweb.client.errors import WeldwebError


class Classes:
    """Asks the server again only for a class that it has not met."""

    def __init__(self, connection: Connection, project_id: int) -> None:
        self._connection, self._project_id = connection, project_id
        self._names: dict[int, str] = {}

    def read(self) -> dict[int, str]:
        classes = self._connection.get(f"projects/{self._project_id}")["classes"]
        self._names = {each["id"]: each["name"] for each in classes}
        return self._names

    def names_for(self, ids: Iterable[int]) -> dict[int, str]:
        return self._names if self._names.keys() >= set(ids) else self.read()

    def ids_for(self, names: Iterable[str]) -> dict[str, int]:
        wanted = set(names)
        known = self._names if wanted <= set(self._names.values()) else self.read()
        if missing := wanted.difference(known.values()):
            raise WeldwebError(
                f"The project has no class {missing.pop()!r}. "
                f"Its classes are: {', '.join(known.values())}."
            )
        return {name: id for id, name in known.items()}
