from django.db import Error

from annotations.storage.files import RESERVED_BYTES, free_bytes
from weldweb.celery import broker_answers
from weldweb.jobs.models import Queue
from weldweb.jobs.presence import attended_queues


def health() -> dict[str, object]:
    """`down` means that labels can't be saved. While it is only `degraded`, they can."""
    try:
        attended, has_database = attended_queues(), True
    except Error:
        attended, has_database = set(), False
    checks = {
        "database": has_database,
        "broker": broker_answers(),
        "disk": free_bytes() > 2 * RESERVED_BYTES,
        **{f"{queue}_worker": queue in attended for queue in Queue.values},
    }
    status = "ok" if all(checks.values()) else "degraded" if has_database else "down"
    return {"status": status, **checks}
