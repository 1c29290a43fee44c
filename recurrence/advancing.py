"""The tick: start a round for every job that is due, oldest first.

A chunk is one transaction. Its rows are locked, and a round's number is unique, so any number of ticks may
run at once. A job that someone holds at that moment waits for the next tick.
"""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from core.work.leases import OUTAGES
from recurrence.cadence import Cadence
from recurrence.models.jobs import Job
from recurrence.reminders import Stage, remind_first_time
from recurrence.rounds import clock, start_downstream
from recurrence.runs import scan_automatically
from recurrence.statements import Start, carry_answers, follow_keys, start_rounds
from recurrence.stopping import ENDED

log = logging.getLogger(__name__)
CHUNK = 1000
LONG_BACKLOG_CHUNK = 5000  # more of its rows share a page, once the tables outgrow PostgreSQL's cache
SQLITE_PAUSE = 0.02  # lets its other writers in
QUEUED, PROCESSING, COMPLETED = Job.Status.values
Due = Any  # a named tuple of these columns, and `stops`
COLUMNS = (
    *("id", "tenant_id", "kind", "status", "run_count", "next_due_at", "overdue_at", "hours_allowed"),
    *("unit", "interval", "anchor", "time_zone", "auto_execute", "target_id", "upstream_id"),
)


def is_due(now: datetime) -> Q:
    return Q(next_due_at__lte=now, error="")


def advance_due_jobs(budget: float | None = None) -> None:
    """Stops after `budget` seconds, by default in good time for the next tick."""
    stop = time.monotonic() + (settings.TICK_SECONDS * 0.8 if budget is None else budget)
    if len(advance(Job.objects.all(), CHUNK)) < CHUNK:
        return
    if connection.vendor == "sqlite" or connection.in_atomic_block:
        drain(stop)
        return
    # In a backlog, a second connection keeps the database busy while this one computes dates.
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(copy_context().run, drain_and_close, stop)
        drain(stop)
        second.result()


def drain(stop: float) -> None:
    jobs, size, started = Job.objects.all(), CHUNK, time.monotonic()
    while time.monotonic() < stop:
        if connection.vendor == "sqlite":
            time.sleep(SQLITE_PAUSE)
        elif time.monotonic() > started + 1:
            size = LONG_BACKLOG_CHUNK
        if len(chunk := advance(jobs, size)) < size:
            return
        # Skips the index entries that earlier chunks left dead.
        jobs = Job.objects.filter(next_due_at__gte=chunk[-1].next_due_at)


def drain_and_close(stop: float) -> None:
    try:
        drain(stop)
    finally:
        connection.close()


def advance(jobs: QuerySet[Job], size: int) -> list[Due]:
    """Take one chunk. If it fails, retry its halves until the bad row stands alone, and set that aside."""
    now, chunk = timezone.now(), []
    due = jobs.filter(is_due(now)).annotate(stops=Case(When(ENDED, True), default=False))
    due = due.select_for_update(skip_locked=True, no_key=True, of=["self"]).order_by("next_due_at")
    try:
        with transaction.atomic():
            follow_keys()
            chunk = list(due.values_list(*COLUMNS, "stops", named=True)[:size])
            if stopped := [job.id for job in chunk if job.stops]:
                Job.objects.filter(pk__in=stopped).update(next_due_at=None)
            if going := sorted(job for job in chunk if not job.stops):  # by id, the order on disk
                start_all(going, now)
    except Exception as error:
        ids = [job.id for job in chunk]
        if len(ids) > 1:
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                advance(Job.objects.filter(pk__in=half), size)
        elif not ids or isinstance(error, OUTAGES):
            raise  # the database's trouble, not the job's
        else:
            set_aside(ids[0], error)
    return chunk


def start_all(jobs: Sequence[Due], now: datetime) -> None:
    awaited = unfinished_upstreams(jobs, now)
    starts = [next_round(job, job.upstream_id in awaited, now) for job in jobs]
    start_rounds(starts, unfinished=[job.id for job in jobs if job.status != COMPLETED], now=now)
    carry_answers([job.id for job in jobs if job.kind == "questionnaire"], now)
    active = [job for job, start in zip(jobs, starts, strict=True) if start.status != QUEUED]
    remind_first_time([job.id for job in active], Stage.DUE, now)
    if targets := [job.target_id for job in active if job.auto_execute and job.target_id]:
        scan_automatically(targets)


def unfinished_upstreams(jobs: Sequence[Due], now: datetime) -> set[int]:
    """One that this tick is about to reopen counts, so the order of the jobs does not matter."""
    upstreams = Job.objects.filter(pk__in={job.upstream_id for job in jobs} - {None})
    return set(upstreams.filter(~Q(status=COMPLETED) | (is_due(now) & ~ENDED)).values_list("pk", flat=True))


def next_round(job: Due, waits: bool, now: datetime) -> Start:
    cadence = Cadence(job.unit, job.interval, datetime.fromisoformat(job.anchor), ZoneInfo(job.time_zone))
    due_at, next_due_at, skipped = cadence.step(job.next_due_at, now)
    status = job.status if job.status != COMPLETED else QUEUED if waits else PROCESSING
    nudge_at, deadline = clock(now, job.hours_allowed if status == PROCESSING else None)
    missed = job.status == PROCESSING and job.run_count > 0
    overdue_at = min(job.overdue_at or now, now) if missed else deadline
    number = job.run_count + 2
    return Start(
        job.id, job.tenant_id, number, status, skipped, due_at, next_due_at, nudge_at, deadline, overdue_at
    )


@transaction.atomic
def set_aside(job_id: int, error: Exception) -> None:
    log.error("Job %s cannot be advanced, and is set aside", job_id, exc_info=error)
    Job.objects.filter(pk=job_id).update(error=f"{type(error).__name__}: {error}"[:1000])
    for job in Job.objects.filter(pk=job_id, status=COMPLETED):
        start_downstream(job)  # they may have been queued for a round that now never starts
