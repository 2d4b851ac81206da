"""Three-way merging of labels, box by box."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from annotations.models import StoredBox
from pipeline.errors import InputError

Value = TypeVar("Value")


class Version(Protocol):
    @property
    def boxes(self) -> Any: ...

    @property
    def is_read(self) -> Any: ...


class LabelClashError(InputError):
    """Two people changed the same boxes in different ways."""

    def __init__(self, current: Version, box_ids: list[str]) -> None:
        super().__init__("Someone else changed the same boxes meanwhile. Nothing was overwritten.")
        self.current = current
        self.box_ids = box_ids


def merge(
    base: Version, boxes: Sequence[StoredBox], is_read: bool, current: Version
) -> tuple[list[StoredBox], bool]:
    """The changes from `base` to `boxes` and `is_read`, applied to `current`."""
    before, mine, theirs = (
        {box["id"]: box for box in version} for version in (base.boxes, boxes, current.boxes)
    )
    versions = {id: (before.get(id), mine.get(id), theirs.get(id)) for id in theirs | mine}
    clashes = [id for id, (old, my, their) in versions.items() if old != my != their != old]
    if clashes:
        raise LabelClashError(current, clashes)
    merged = [box for version in versions.values() if (box := _changed(*version))]
    return merged, _changed(base.is_read, is_read, current.is_read)


def _changed(base: Value, mine: Value, theirs: Value) -> Value:
    return theirs if mine == base else mine
