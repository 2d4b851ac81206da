"""Workers and queues. Administrators see no project that they are not members of, so no names."""

from typing import Any

from django.db.models import Count, Min, Q

from weldweb.jobs.models import ACTIVE_STATES, Job, JobState, Queue
from weldweb.jobs.presence import listening_workers, seconds_ago

RECENT_SECONDS = 86400


def activity() -> dict[str, Any]:
    workers = list(listening_workers())
    running = list(Job.objects.filter(state=JobState.RUNNING).defer("arguments").order_by("pk"))
    lately_failed = Q(state=JobState.FAILED, finished_at__gte=seconds_ago(RECENT_SECONDS))
    jobs, queued = Job.objects.filter(Q(state__in=ACTIVE_STATES) | lately_failed), Q(state="queued")
    queues = [
        {
            "name": queue,
            "slots": sum(worker.slots for worker in workers if worker.queue == queue),
            **jobs.filter(queue=queue).aggregate(
                running=Count("pk", filter=Q(state=JobState.RUNNING)),
                waiting=Count("pk", filter=queued),
                waiting_since=Min("created_at", filter=queued),
                failed_lately=Count("pk", filter=lately_failed),
            ),
        }
        for queue in Queue.values
    ]
    return {"workers": workers, "queues": queues, "running": running}
