from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        connection_created.connect(_turn_off_jit)


def _turn_off_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Compiling the dashboard's many small counts would take longer than running them."""
    # Not as an option of the connection, which PgBouncer would refuse.
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
