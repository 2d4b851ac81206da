import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from pipeline.errors import InputError
from tests.support.site import run_jobs
from weldweb.jobs.kinds import KINDS, job_kind
from weldweb.jobs.models import Job
from weldweb.jobs.queueing import MAX_CRASHES, cancel, enqueue
from weldweb.jobs.running import JobInterruptedError, run_job
from weldweb.jobs.sweeping import send_unheard, sweep

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def queue(project):
    def queue(work, **options):
        return enqueue(job_kind(f"test {len(KINDS)}")(work), project, **options)

    return queue


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_message_delivered_twice_runs_once(queue):
    calls = []
    job = queue(lambda context: (calls.append(1), run_job(context.job.pk)))
    run_job(job.pk)
    run_job(job.pk)
    assert (calls, state(job), job.progress) == ([1], "succeeded", 1)


def test_a_job_waits_for_the_one_before_it(queue):
    order = []
    first = queue(lambda _: order.append("first"))
    second = queue(lambda _: order.append("second"), after=first)
    run_job(second.pk)
    run_jobs()
    assert order == ["first", "second"]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (InputError("No labels."), "No labels."),
        (OSError(errno.ENOSPC, "x"), "The disk is full"),
        (MemoryError(), "out of memory"),
        (KeyError("x"), "The log has the details"),
    ],
)
def test_a_failure_is_put_in_plain_words_and_ends_what_waits(queue, error, words):
    def fail(context):
        raise error

    follower = queue(print, after=queue(fail))
    run_jobs()
    assert state(follower) == "failed"
    assert words in follower.error


def test_cancelling_stops_a_running_job_at_its_next_report(queue):
    reached = []

    def work(context):
        cancel(Job.objects.filter(pk=context.job.pk))
        context.progress(0.5, "Half way")
        reached.append("the end")

    job = queue(work)
    run_jobs()
    assert (state(job), reached) == ("cancelled", [])


def test_an_attempt_that_was_given_up_on_cannot_write(queue):
    writers = []

    def work(context):
        if context.job.attempt == 1:
            context.own_row.update(heartbeat_at=LONG_AGO)
            sweep()
            run_job(context.job.pk)
        with context.writing_results():
            writers.append(context.job.attempt)

    job = queue(work)
    run_jobs()
    assert (state(job), writers) == ("succeeded", [2])


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end(queue):
    job, states = queue(print), []
    for _ in range(MAX_CRASHES):
        Job.objects.update(state="running", heartbeat_at=LONG_AGO)
        sweep()
        states.append(state(job))
    assert states == ["queued", "queued", "failed"]


def test_interruptions_are_forgiven_while_a_job_gets_further(queue):
    def work(context):
        if context.job.attempt <= 4:
            context.forgive_crashes()
        raise JobInterruptedError("It was killed.")

    job = queue(work)
    run_jobs()
    assert (state(job), job.attempt) == ("failed", 6)
    assert job.error == "It was interrupted 3 times in a row. It was killed."


def test_only_an_idle_worker_asks_again_for_what_was_sent(queue):
    job = queue(print)
    Job.objects.update(sent_at=LONG_AGO)
    send_unheard("short", is_idle=False)
    assert Job.objects.get(pk=job.pk).sent_at == LONG_AGO
    send_unheard("short", is_idle=True)
    assert Job.objects.get(pk=job.pk).sent_at > LONG_AGO
