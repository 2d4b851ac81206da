from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from weldweb.client import library, uploads
from weldweb.client.classes import Classes
from weldweb.client.connection import Connection, Json
from weldweb.client.errors import NotFoundError, WeldwebError
from weldweb.client.films import Film
from weldweb.client.leaderboard import Row
from weldweb.client.library import LibraryModel
from weldweb.client.studies import Snapshot, Study
from weldweb.client.uploads import UploadError, UploadReport
from weldweb.client.waiting import say


class Project:
    """Films, their labels, and the studies that are trained on them."""

    def __init__(self, connection: Connection, data: Json) -> None:
        self._connection = connection
        self.data = data
        """All that the API said of it, such as your `role`."""
        self.id: int = data["id"]
        self.name: str = data["name"]
        self._route = f"projects/{self.id}"
        self._classes = Classes(connection, self.id)

    def classes(self) -> list[str]:
        """The names of its classes, in order."""
        return list(self._classes.read().values())

    def add_class(
        self, name: str, polarity: Literal["black", "white", "unknown"] = "unknown"
    ) -> None:
        """Adds a class. `polarity` is how such a defect looks on film."""
        body = {"name": name, "polarity": polarity}
        self._connection.call("POST", f"{self._route}/classes", json=body)

    def upload(
        self,
        path: str | PathLike[str],
        *more_paths: str | PathLike[str],
        polarity: Literal["auto", "film", "inverted"] = "auto",
        class_map: Mapping[str, str | None] | None = None,
        columns: Mapping[str, str | None] | None = None,
        replace: bool = False,
        inspect: bool = False,
        model: str | None = None,
        check: bool = True,
    ) -> UploadReport:
        """Imports files, folders or zips of films and labels, and waits until that is done.

        It is safe to repeat: a picture is stored once, and a film keeps its labels.

        Args:
            polarity: That of the files. `auto` works it out for each film.
            class_map: For a class in the files, the project's class, or None to drop its boxes.
            columns: For a heading in a table, what it holds, such as `{"Naht": "weld"}`.
            replace: Replace the labels and details of films that have different ones.
            inspect: Hand the films in for inspection, and put weld lists into the register.
            model: A model of the library to help inspect them, in place of the one in use.
            check: Raise `UploadError` if the report has faults, once the rest is imported.
        """
        paths = [Path(each).expanduser() for each in (path, *more_paths)]
        choices = {"class_map": dict(class_map or {}), "columns": dict(columns or {})}
        kind = {"polarity": polarity, "inspect": inspect} | ({"model": model} if model else {})
        report = uploads.upload(
            self._connection, self.id, paths, kind, choices | {"replace": replace}
        )
        self._classes.read()
        if check and report.faults:
            raise UploadError(f"Not everything was imported: {report}", report)
        # A weld list with no films has nothing to report.
        if check and report.counts.keys() <= {"unused"} and (report.items or not inspect):
            raise UploadError(f"No films or labels were found: {report}", report)
        say(self._connection, f"{self.name}: {report}")
        return report

    def films(self, **filters: Any) -> list[Film]:
        """Its films, by name. Filter them by `is_read`, `split`, `weld`, `state` or `search`."""
        rows = self._connection.get_all(f"{self._route}/films", **filters)
        if filters.get("weld") == "":  # The API takes an empty value for no filter.
            rows = [row for row in rows if not row["weld"]]
        return [Film(self._connection, self._classes, row) for row in rows]

    def film(self, name: str) -> Film:
        """The one film of that name."""
        films = [film for film in self.films(search=name) if film.name == name]
        if not films:
            raise NotFoundError(f"{self.name} has no film called {name!r}.", 404)
        if len(films) > 1:
            raise WeldwebError(f"{len(films)} films are called {name!r}. Pick one from films().")
        return films[0]

    def welds(self, **filters: Any) -> list[Json]:
        """The weld register, each row with its `name`, `state` and `columns`.

        Filter it by `state` or `search`.
        """
        return list(self._connection.get_all(f"{self._route}/welds", **filters))

    def map_classes(self, model: LibraryModel, changes: Mapping[str, str | None]) -> None:
        """Says which of the project's classes each of a model's is, or None to leave it out.

        The others stay as they are. At first, classes go by name.
        """
        library.map_classes(self._connection, self.id, self._classes, model, changes)

    def take_snapshot(self, **options: Any) -> Snapshot:
        """Freezes the read films, or gives the snapshot that nothing has changed since."""
        route = f"{self._route}/snapshots"
        data = self._connection.call("POST", route, json=options, repeatable=True)
        self._warn_about(data)
        return Snapshot(self._connection, data)

    def snapshots(self) -> list[Snapshot]:
        """Its snapshots, newest first."""
        rows = self._connection.get_all(f"{self._route}/snapshots")
        return [Snapshot(self._connection, row) for row in rows]

    def start_study(
        self,
        preset: str,
        *,
        recipes: Sequence[str] | None = None,
        snapshot: Snapshot | None = None,
        **options: Any,
    ) -> Study:
        """Starts training a run for each recipe and seed, and returns at once.

        Args:
            preset: Such as `smoke`, `quick` or one that was saved.
            recipes: By default, those that the detector is usually compared on.
            snapshot: By default, one is taken now.
            options: Any other field of `POST projects/ID/studies`, such as `name`, `notes`,
                `detector`, `seeds`, `folds`, `merge`, `settings` or `start_from`.
        """
        body = {"preset": preset, **options}
        if recipes is not None:
            body["recipes"] = recipes
        if snapshot is not None:
            body["snapshot"] = snapshot.id
        data = self._connection.call("POST", f"{self._route}/studies", json=body)
        if snapshot is None:
            self._warn_about(self._connection.get(f"snapshots/{data['snapshot']}"))
        return Study(self._connection, data)

    def studies(self) -> list[Study]:
        """Its studies, newest first."""
        rows = self._connection.get_all(f"{self._route}/studies")
        return [Study(self._connection, row) for row in rows]

    def leaderboard(self) -> list[Row]:
        """That of the newest snapshot that has runs. It is empty if none has."""
        newest = next((each for each in self.snapshots() if each.data["run_count"]), None)
        return newest.leaderboard() if newest else []

    def _warn_about(self, snapshot: Json) -> None:
        for warning in snapshot["warnings"]:
            say(self._connection, warning)

    def __repr__(self) -> str:
        return f"Project(id={self.id}, name={self.name!r})"
