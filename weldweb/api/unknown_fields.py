"""Refuses what a request says and nothing would read, since a mistyped option is a wrong result."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.datastructures import MultiValueDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import SAFE_METHODS
from rest_framework.serializers import ListSerializer

MOST_NAMED = 10
PAGING = ("page", "page_size")


def refuse_unknown(
    given: Mapping[str, Any], known: Collection[str], ignored: Collection[str] = ()
) -> None:
    strange = (name for name in given if name not in known and name not in ignored)
    if unknown := list(islice(strange, MOST_NAMED)):
        advice = f"The fields here are {', '.join(known)}." if known else "None is taken here."
        raise ValidationError({name: [f"There is no such field. {advice}"] for name in unknown})
    # Of a name that a query or a form gives twice, only the last value would be read.
    for name, values in given.lists() if isinstance(given, MultiValueDict) else ():
        if len(values) > 1:
            raise ValidationError({name: ["Give it only once."]})


def without_unchanged(given: Any, writable: Collection[str], current: Mapping[str, Any]) -> Any:
    """Lets a client change a field of what it has read, and send the whole of that back."""
    if not isinstance(given, Mapping):
        return given
    fixed = [name for name in given if name in current and name not in writable]
    if changed := [name for name in fixed if given[name] != current[name]]:
        raise ValidationError({name: ["It can't be changed here."] for name in changed})
    return {name: value for name, value in given.items() if name not in fixed}


@dataclass(frozen=True)
class Inputs:
    """What a route takes, by its `extend_schema`. So what is accepted is what is documented."""

    query: tuple[str, ...]
    has_body: bool

    @classmethod
    def of(cls, view: Any, method: str) -> "Inputs":
        schema = getattr(view, method.lower()).kwargs["schema"]()
        schema.view, schema.method = view, method
        query: list[str] = []
        for each in schema.get_override_parameters():
            query += [each.name] if isinstance(each, OpenApiParameter) else each().fields
        if view.pagination_class and isinstance(schema.get_response_serializers(), ListSerializer):
            query += PAGING
        may_have_body = method not in (*SAFE_METHODS, "DELETE")
        return cls(tuple(query), may_have_body and schema.get_request_serializer() is not None)
