"""Who is reminded of a round. Call with the jobs locked, in the transaction that causes it."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum

from django.utils import timezone

from alerts.models.ledger import Kind, Notification
from core.work.queues import wake
from recurrence.models.jobs import Job
from recurrence.statements import ADMINS, ASSIGNEES, MANAGERS, insert_reminders


class Stage(StrEnum):
    DUE = "due"
    STARTED = "started"  # its upstream job was finished
    NUDGE = "nudge"
    OVERDUE = "overdue"


def remind_first_time(job_ids: Collection[int], stage: Stage, now: datetime) -> None:
    """The ledger refuses a second one. The tick knows that its rounds are new, and skips the check."""
    audiences = (MANAGERS, ADMINS) if stage == Stage.OVERDUE else (ASSIGNEES, MANAGERS, ADMINS)
    if job_ids:
        insert_reminders(job_ids, stage.value, audiences, now)
        wake("mail")


def remind(jobs: Collection[Job], stage: Stage) -> None:
    """Once for each round and stage."""
    rounds = {f"round:{job.pk}:{job.round}": job.pk for job in jobs}
    told = Notification.objects.filter(
        tenant__in={job.tenant_id for job in jobs}, kind=Kind.JOB_REMINDER, occurrence__in=rounds, stage=stage
    ).values_list("occurrence", flat=True)
    remind_first_time([rounds[name] for name in rounds.keys() - set(told)], stage, timezone.now())
