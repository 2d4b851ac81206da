"""Makes two writers meet, in the same way every time."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction

from tests.support.installation import wait_until


def _someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def on_own_connection(action):
    try:
        return action()
    finally:
        connection.close()


def overlap(first, second):
    """Runs `second` as far as it gets before `first` commits, and gives what it raises, if any."""
    with ThreadPoolExecutor(1) as executor, transaction.atomic():
        first()
        later = executor.submit(on_own_connection, second)
        # On SQLite, no transaction can even begin meanwhile.
        if connection.vendor == "postgresql":
            wait_until(lambda: later.done() or _someone_waits())
    return later.exception()
