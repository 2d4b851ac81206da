"""Locks that last until the transaction ends. SQLite needs none: it has one writer at a time.

Whoever changes several films locks the project first, or two such writers could deadlock.
"""

import zlib

from django.db import connection

from annotations.models import Project


def lock_project(project: Project) -> None:
    """Makes other writers that ask wait."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def lock_name(name: str) -> None:
    """Likewise for what has no row to lock, such as the first account."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
