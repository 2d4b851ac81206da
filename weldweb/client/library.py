from collections.abc import Mapping

from weldweb.client.classes import Classes
from weldweb.client.connection import Connection, Json
from weldweb.client.errors import WeldwebError


class LibraryModel:
    """A detector in the installation's library, which every project can use."""

    def __init__(self, connection: Connection, data: Json) -> None:
        self._connection = connection
        self.data = data
        """All that the API says of it, such as its `recipe` and `sha256`."""
        self.id: int = data["id"]
        self.name: str = data["name"]
        self.class_names: list[str] = data["class_names"]

    def remove(self) -> None:
        """Takes it out of the library. Its rows stay on the leaderboards."""
        self._connection.call("DELETE", f"models/{self.id}")

    def __repr__(self) -> str:
        return f"LibraryModel(id={self.id}, name={self.name!r}, class_names={self.class_names})"


def map_classes(
    connection: Connection,
    project_id: int,
    classes: Classes,
    model: LibraryModel,
    changes: Mapping[str, str | None],
) -> None:
    if unknown := changes.keys() - set(model.class_names):
        raise WeldwebError(
            f"{model.name} has no class {unknown.pop()!r}. "
            f"Its classes are: {', '.join(model.class_names)}."
        )
    ids = classes.ids_for(name for name in changes.values() if name is not None)
    new_ids = {own: None if name is None else ids[name] for own, name in changes.items()}
    route = f"projects/{project_id}/models/{model.id}/classes"
    before = zip(model.class_names, connection.get(route)["class_ids"], strict=True)
    body = {"class_ids": [new_ids.get(own, id) for own, id in before]}
    connection.call("PUT", route, json=body, repeatable=True)
