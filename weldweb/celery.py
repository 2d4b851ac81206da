"""The Celery app. Messages carry a job's id alone; the job's row holds everything else."""

from typing import Any, cast

from celery import Celery
from django.conf import settings
from kombu.transport import get_transport_cls

app = Celery("weldweb", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    # Cancelling goes through the row, which works on every broker.
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # The sweeper sends again what didn't go out, so no request waits for the broker.
    task_publish_retry=False,
)
if settings.CELERY_BROKER_URL.startswith("sqla+"):
    # Not a transport option: this transport hands all of those to SQLAlchemy.
    cast(Any, get_transport_cls("sqla")).polling_interval = 0.1
