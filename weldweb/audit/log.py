"""Adding to the log, and reading it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from annotations.models import Project
from pipeline.formats.tables import csv_lines
from pipeline.text import fold, storable
from weldweb.audit.models import Event, Topic

CSV_COLUMNS = ["actor", "via", "address", "project_name", "topic", "action", "subject"]


class Change(NamedTuple):
    before: Any
    after: Any


@dataclass(frozen=True)
class Actor:
    name: str
    via: str
    address: str = ""

    def record(
        self,
        topic: Topic,
        action: str,
        subject: str = "",
        project: Project | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        """With no project, it goes to the log that administrators read."""
        listed = [_detail(name, value) for name, value in (details or {}).items()]
        words = [self.name, self.via, self.address, action, subject, *map(_detail_in_words, listed)]
        Event.objects.create(
            actor=self.name,
            via=self.via,
            address=self.address,
            project_id=project.pk if project else None,
            project_name=project.name if project else "",
            topic=topic,
            action=action,
            subject=subject,
            details=listed,
            words=fold(" ".join(words)),
        )


COMMAND = Actor("", f"command ({user})" if (user := os.environ.get("USER")) else "command")


def _detail(name: str, value: Any) -> dict[str, str]:
    if isinstance(value, Change):
        return _detail(name, value.after) | {"before": _in_words(value.before)}
    return {"name": name.replace("_", " "), "value": _in_words(value)}


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{key} = {_in_words(each)}" for key, each in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(_in_words, value))
    return "none" if value in (None, "") else storable(str(value))


def events_of(project: Project | None, search: str = "", **filters: Any) -> QuerySet[Event]:
    # After a move to another database, a new project can get the id of a deleted one.
    own = Q(project_id=project.pk, at__gte=project.created_at) if project else Q(project_id=None)
    events = Event.objects.filter(own, **filters)
    return events.filter(*(Q(words__contains=word) for word in fold(search).split()))


def as_csv(events: QuerySet[Event]) -> Iterator[bytes]:
    rows = (
        [
            event.at.isoformat(timespec="seconds"),
            *(getattr(event, name) for name in CSV_COLUMNS),
            "; ".join(map(_detail_in_words, event.details)),
        ]
        for event in events.iterator()
    )
    return csv_lines(["time", *CSV_COLUMNS, "details"], rows)


def _detail_in_words(detail: Mapping[str, str]) -> str:
    before = f"{detail['before']} → " if "before" in detail else ""
    return f"{detail['name']}: {before}{detail['value']}"
