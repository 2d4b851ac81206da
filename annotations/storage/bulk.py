"""Reads and writes rows by the hundred thousand.

Writing is ten times as fast as through model instances. On SQLite, nobody else can save meanwhile.
Values must be as the driver takes them: JSON as text.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import Model, QuerySet

CACHE_KIB = 256 * 1024
ROWS_A_BATCH = 100

Row = TypeVar("Row", bound=Model)


def quote(name: str) -> str:
    """Not bound on import, which comes before Django is told of its settings."""
    return connection.ops.quote_name(name)


def in_batches(rows: QuerySet[Row]) -> Iterator[Row]:
    """Like `iterator()`, for a loop that also writes, if only its progress.

    While a cursor is open, SQLite refuses every write once anyone else has written.
    """
    ids = list(rows.values_list("pk", flat=True))
    for start in range(0, len(ids), ROWS_A_BATCH):
        yield from rows.filter(pk__in=ids[start : start + ROWS_A_BATCH])


@contextmanager
def _roomy_cursor() -> Iterator[CursorWrapper]:
    """With its usual 2 MB of cache, SQLite writes each index's pages out again and again."""
    with connection.cursor() as cursor:
        if connection.vendor != "sqlite":
            yield cursor
            return
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = {min(usual, -CACHE_KIB)}")
        try:
            yield cursor
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with _roomy_cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", list(rows))


def update_column(model: type[Model], column: str, value_by_id: Mapping[int, Any]) -> None:
    statement = f"UPDATE {quote(model._meta.db_table)} SET {quote(column)} = %s WHERE id = %s"
    with _roomy_cursor() as cursor:
        cursor.executemany(statement, [(value, id) for id, value in value_by_id.items()])
