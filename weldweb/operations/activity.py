"""Workers and queues. Administrators see no project that they are not members of, so no names."""

from typing import Any

from django.db.models import Count, Min

from weldweb.jobs.models import Job, JobState, Queue
from weldweb.jobs.presence import listening_workers, seconds_ago
from weldweb.jobs.queueing import ready

RECENT_SECONDS = 86400


def activity() -> dict[str, Any]:
    workers = list(listening_workers())
    running = list(Job.objects.filter(state=JobState.RUNNING).defer("arguments").order_by("pk"))
    failed = Job.objects.filter(state=JobState.FAILED, finished_at__gte=seconds_ago(RECENT_SECONDS))
    queues = [
        {
            "name": queue,
            "slots": sum(worker.slots for worker in workers if worker.queue == queue),
            "running": sum(job.queue == queue and not job.command for job in running),
            "failed_lately": failed.filter(queue=queue).count(),
            **ready(Job.objects.filter(queue=queue, command=None)).aggregate(
                waiting=Count("pk"), waiting_since=Min("created_at")
            ),
        }
        for queue in Queue.values
    ]
    return {"workers": workers, "queues": queues, "running": running}
