"""Writes rows by the hundred thousand, ten times as fast as through model instances.

On SQLite, nobody else can save meanwhile. Values must be as the driver takes them: JSON as text.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

quote = connection.ops.quote_name


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", list(rows))


def update_column(model: type[Model], column: str, value_by_id: Mapping[int, Any]) -> None:
    statement = f"UPDATE {quote(model._meta.db_table)} SET {quote(column)} = %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(value, id) for id, value in value_by_id.items()])
