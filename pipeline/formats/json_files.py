"""JSON, checked against a shape so that a fault is named with its place."""

import re
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from pipeline.errors import InputError
from pipeline.formats.dataset import LineError
from pipeline.formats.sources import SourceFile

Content = TypeVar("Content")

_adapter = cache(TypeAdapter[Any])


def read_json(file: SourceFile) -> Any:
    try:
        return from_json(file.text())
    except ValueError as error:
        line = re.search(r"line (\d+)", str(error))
        raise LineError(
            int(line[1]) if line else None, f"It is not valid JSON: {error}."
        ) from error


def shaped(content: Any, shape: type[Content], place: str = "") -> Content:
    """`content` as `shape`. `place` says where in its file it stands."""
    try:
        result: Content = _adapter(shape).validate_python(content)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place += "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        cause = first["msg"].partition(" or instance of")[0]
        raise InputError(f"{place.lstrip('.') or 'The content'}: {cause}.") from error
    return result


def read_json_as(file: SourceFile, shape: type[Content], description: str) -> Content:
    try:
        return shaped(read_json(file), shape)
    except InputError as error:
        raise InputError(f"It is not {description}. {error}") from error
