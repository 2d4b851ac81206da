"""Counts as subqueries. Each reads one stretch of an index, where a join would read every row."""

from typing import Any

from django.db.models import F, Func, IntegerField, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce


def count_of(rows: QuerySet[Any]) -> Subquery:
    return _figure_of(rows, Func(template="COUNT(*)", output_field=IntegerField()))


def sum_of(rows: QuerySet[Any], field: str) -> Coalesce:
    total = Func(F(field), function="SUM", output_field=IntegerField())
    return Coalesce(_figure_of(rows, total), Value(0))


def _figure_of(rows: QuerySet[Any], figure: Func) -> Subquery:
    # Not one of Django's aggregates, which would group the rows by their id.
    return Subquery(rows.order_by().values(figure=figure))
