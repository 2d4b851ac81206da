"""Finds jobs whose worker died or whose message was lost."""

from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from weldweb.jobs.models import ACTIVE_STATES, Job, JobState
from weldweb.jobs.queueing import end, requeue, send

DEAD_AFTER = timedelta(seconds=60)
RESEND_AFTER = timedelta(minutes=2)
MAX_CRASHES = 3


def sweep() -> None:
    now = timezone.now()
    _end_abandoned_commands()
    dead = Job.objects.filter(state=JobState.RUNNING, heartbeat_at__lt=now - DEAD_AFTER)
    if dead.exists():
        end(dead.filter(cancel_requested=True), JobState.CANCELLED)
        end(
            dead.filter(crashes__gte=MAX_CRASHES - 1),
            JobState.FAILED,
            f"Its worker died {MAX_CRASHES} times, perhaps for lack of memory.",
        )
        requeue(dead, "Its worker died, so it starts again", crashes=F("crashes") + 1)
    send(Job.objects.filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER)))


def _end_abandoned_commands() -> None:
    recently = timezone.now() - DEAD_AFTER
    active = Job.objects.filter(state__in=ACTIVE_STATES).exclude(command=None)
    for command in set(active.values_list("command", flat=True)):
        jobs = Job.objects.filter(command=command)
        if not jobs.filter(Q(heartbeat_at__gte=recently) | Q(created_at__gte=recently)).exists():
            error = "The command that ran it was stopped."
            end(active.filter(command=command), JobState.FAILED, error)
