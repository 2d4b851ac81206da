from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from pipeline.errors import InputError
from pipeline.formats.sources import SourceFile

Content = TypeVar("Content")


def read_json(file: SourceFile, shape: type[Content], description: str) -> Content:
    """The file's content as `shape`, or an error that says where it first departs from that."""
    try:
        return TypeAdapter(shape).validate_json(file.text())
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        where = f" at {place.lstrip('.')}" if place else ""
        raise InputError(f"It is not {description}: {first['msg']}{where}.") from error
