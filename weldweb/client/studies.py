from statistics import fmean
from typing import Self

from weldweb.client.connection import Connection, Json
from weldweb.client.errors import JobError
from weldweb.client.leaderboard import Row, flat_difference, flat_rows
from weldweb.client.library import LibraryModel
from weldweb.client.waiting import ACTIVE_STATES, activity_of, failure_of, polls, progress_bar, say

TRAINING_SHARE = 0.95


class Snapshot:
    """A project's read films, labels and split, frozen so that results can be compared."""

    def __init__(self, connection: Connection, data: Json) -> None:
        self._connection = connection
        self.data = data
        """All that the API says of it, such as its `splits` and `warnings`."""
        self.id: int = data["id"]
        self.number: int = data["number"]
        """As pages show it. It counts from 1 in each project."""

    def score(self, model: LibraryModel) -> "Study":
        """Starts scoring a model of the library on it, and returns at once."""
        route, body = f"snapshots/{self.id}/library-models", {"model": model.name}
        run = self._connection.call("POST", route, json=body, repeatable=True)
        study = self._connection.get(f"studies/{run['study']}")
        if not study["pictures_known"]:
            warning = "may have trained on these films, which would flatter its scores."
            say(self._connection, f"{model.name} {warning}")
        return Study(self._connection, study)

    def leaderboard(self) -> list[Row]:
        """A row for each configuration that was scored on it, best on validation films first."""
        return flat_rows(self._connection.get(f"snapshots/{self.id}/leaderboard"))

    def __repr__(self) -> str:
        return f"Snapshot(id={self.id}, number={self.number})"


class Study:
    """Runs that are trained and scored together, on one snapshot."""

    def __init__(self, connection: Connection, data: Json) -> None:
        self._connection = connection
        self.data = data
        """All that the API last said of it, such as its `runs`."""
        self.id: int = data["id"]

    def wait(self, timeout: float | None = None) -> Self:
        """Shows a progress bar until every run has ended.

        Raises `JobError` if a run failed or was cancelled, and `TimeoutError` after `timeout`
        seconds. The study goes on if you stop waiting.
        """
        with progress_bar(quiet=self._connection.quiet) as show:
            for _ in polls(timeout):
                self.data = self._connection.get(f"studies/{self.id}")
                runs = self.data["runs"]
                active = [run for run in runs if run["state"] in ACTIVE_STATES]
                if not active:
                    break
                run = next((each for each in active if each["state"] == "running"), active[0])
                message = f"{_title(run)}: {activity_of(run['job'])}"
                show(fmean(map(_progress, runs)), message, run["job"]["seconds_left"])
        if failed := [run for run in runs if run["state"] != "succeeded"]:
            raise JobError(
                f"{len(failed)} of {len(runs)} runs did not finish. "
                f"{_title(failed[0])}: {failure_of(failed[0]['job'])}"
            )
        return self

    def cancel(self) -> None:
        """Stops the runs that have not ended."""
        self.data = self._connection.call("POST", f"studies/{self.id}/cancel", repeatable=True)

    def resume(self) -> Self:
        """Carries failed and cancelled runs on from their last checkpoints."""
        self.data = self._connection.call("POST", f"studies/{self.id}/resume", repeatable=True)
        return self

    def leaderboard(self) -> list[Row]:
        """A row for each of its recipes that has been scored, best on validation films first."""
        route = f"snapshots/{self.data['snapshot']}/leaderboard"
        return flat_rows(self._connection.get(route, study=self.id))

    def differences(self) -> list[Row]:
        """Each recipe against each before it: `better`, `worse` or `cannot tell`."""
        return [*map(flat_difference, self._connection.get(f"studies/{self.id}/differences"))]

    def __repr__(self) -> str:
        return f"Study(id={self.id}, runs={len(self.data['runs'])})"


def _title(run: Json) -> str:
    if run["kind"] == "library":
        return str(run["recipe"])
    fold = "" if run["fold"] is None else f", fold {run['fold'] + 1}"
    return f"{run['recipe']}, seed {run['seed']}{fold}"


def _progress(run: Json) -> float:
    if run["state"] != "running":
        return float(run["state"] != "queued")
    is_scoring = run["job"]["kind"] == "evaluate"
    return TRAINING_SHARE * (1.0 if is_scoring else float(run["job"]["progress"]))
