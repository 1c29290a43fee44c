"""Firing schedules. Missed firings collapse into one, and a skipped one is not made up for."""

from datetime import datetime
from zoneinfo import ZoneInfoNotFoundError

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from core.models import User
from core.tenancy.identity import in_tenant
from recurrence.models.schedules import Firing, Schedule
from recurrence.schedules.cron import Cron
from recurrence.schedules.selecting import inside, resting, selected
from scans.batches import UNFINISHED, launch
from scans.models.batches import Batch
from scans.models.runs import Run
from scans.problems import Refusal

Result = Firing.Result
# Stored in English, and translated for each reader.
NO_TARGETS = gettext_noop("No target of an active project matches.")
BAD_RULE = gettext_noop("Its cron expression or time zone is invalid. It stays off until that is corrected.")


def fire_due() -> None:
    errors = []
    due = Schedule.objects.filter(next_run_at__lte=timezone.now(), enabled=True).order_by("next_run_at")
    for pk, tenant_id in due.values_list("pk", "tenant_id"):
        try:
            with in_tenant(tenant_id):
                fire_if_due(pk)
        except Exception as error:
            errors.append(error)
    if errors:
        raise ExceptionGroup("Some schedules could not fire", errors)


@transaction.atomic
def fire_if_due(pk: int) -> None:
    now = timezone.now()
    row = Schedule.objects.filter(pk=pk)
    # Another sweep may have moved it on while we waited for the lock.
    schedule = row.filter(next_run_at__lte=now).select_for_update(no_key=True).first()
    if schedule is None:
        return
    firing = Firing(schedule=schedule, due_at=schedule.next_run_at, fired_at=now)
    try:
        row.update(next_run_at=Cron(schedule.cron, schedule.time_zone).next_after(now))
    except (Refusal, ZoneInfoNotFoundError):
        row.update(next_run_at=None)
        firing.result, firing.error = Result.FAILED, BAD_RULE
    # A time comes round again if the clock was set back.
    if not schedule.firings.filter(due_at=firing.due_at).exists():
        if not firing.error:
            start(firing, by=None)
        firing.save()


@transaction.atomic
def run_now(schedule: Schedule, *, force: bool, by: User | None) -> Firing:
    firing = Firing(
        schedule=Schedule.objects.select_for_update(no_key=True).get(pk=schedule.pk), forced=force
    )
    start(firing, by=by)
    firing.save()
    return firing


def start(firing: Firing, *, by: User | None) -> None:
    schedule, now, on_the_clock = firing.schedule, firing.fired_at, firing.due_at is not None
    if not firing.forced and (skip := guard(schedule, now, on_the_clock=on_the_clock)):
        firing.result = skip
        return
    matching = set(selected(schedule).values_list("pk", flat=True))
    targets = matching if firing.forced else matching - resting(schedule, now, on_the_clock=on_the_clock)
    firing.left_out = len(matching) - len(targets)
    if matching and not targets:
        firing.result = Result.INTERVAL
        return
    batch = Batch(
        source=Batch.Source.SCHEDULE,
        name=schedule.name,
        mode=schedule.mode,
        threshold=schedule.threshold,
        requested_by=by,
    )
    firing.batch, firing.result = launch(batch, targets), Result.RUNNING
    if targets:
        Schedule.objects.filter(pk=schedule.pk).update(last_run_at=now)
    else:
        firing.error = NO_TARGETS


def guard(schedule: Schedule, now: datetime, *, on_the_clock: bool) -> Firing.Result | None:
    # Asks the runs rather than a flag, so that a killed worker cannot leave the guard shut.
    running = schedule.firings.filter(result=Result.RUNNING).values("batch")
    if Run.objects.filter(UNFINISHED, batches__in=running).exists():
        return Result.CONCURRENT
    last = schedule.last_run_at
    if last and inside(last, now, **schedule.min_interval, on_the_clock=on_the_clock):
        return Result.INTERVAL
    return None
