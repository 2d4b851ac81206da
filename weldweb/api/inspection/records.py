"""Serializers for the dataclasses of a report, so that the schema describes each field."""

from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from django.db.models import TextChoices
from rest_framework import serializers

from weldweb.api.endpoint import Serializer

PLAIN: dict[Any, Any] = {
    bool: serializers.BooleanField,
    datetime: serializers.DateTimeField,
    dict: serializers.DictField,
    float: serializers.FloatField,
    int: serializers.IntegerField,
    str: serializers.CharField,
}


@cache
def serializer_of(record: type) -> Any:
    """For answers only."""
    fields = {name: _field(kind) for name, kind in get_type_hints(record).items()}
    name = f"Report{record.__name__.removesuffix('Record')}Serializer"
    return type(name, (Serializer,), fields | {"__doc__": ""})


def _field(kind: Any, **options: Any) -> Any:
    if get_origin(kind) is UnionType:
        (inner,) = set(get_args(kind)) - {NoneType}
        return _field(inner, allow_null=True)
    if get_origin(kind) is list:
        return serializers.ListField(child=_field(*get_args(kind)), **options)
    if plain := PLAIN.get(get_origin(kind) or kind):
        return plain(**options)
    if issubclass(kind, TextChoices):
        return serializers.ChoiceField(kind.choices, **options)
    return serializer_of(kind)(**options)
