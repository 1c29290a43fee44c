"""A round's clock, and what completing it sets in motion."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import User
from recurrence.locking import locked
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.reminders import Stage, remind

NUDGE_AFTER = 0.75  # of the time allowed


def clock(start: datetime, hours: int | None) -> tuple[datetime | None, datetime | None]:
    """When to nudge, and the deadline."""
    if not hours:
        return None, None
    allowed = timedelta(hours=hours)
    return start + allowed * NUDGE_AFTER, start + allowed


def current_round(job: Job) -> Round:
    return job.rounds.get(number=job.round)


def set_clock(job: Job, start: datetime | None = None) -> None:
    """Time the open round of a locked job, from `start` or from when it began. Waiting is not timed."""
    current = current_round(job)
    if current.finished_at:
        return
    current.started_at = start or current.started_at
    hours = job.hours_allowed if job.status == Job.Status.PROCESSING else None
    behind = job.status == Job.Status.PROCESSING and job.overdue_at != current.deadline
    current.nudge_at, current.deadline = clock(current.started_at, hours)
    current.save(update_fields=["started_at", "nudge_at", "deadline"])
    if not behind:  # else it has been overdue since it missed a round
        job.overdue_at = current.deadline
    job.save(update_fields=["status", "overdue_at"])


def start(job: Job) -> None:
    """Release a locked job that was waiting."""
    job.status = Job.Status.PROCESSING
    set_clock(job, timezone.now())
    if not job.ended:
        remind([job], Stage.STARTED)


def start_downstream(job: Job) -> None:
    # Lock them all: a tick may be reopening one as queued at this moment.
    for waiting in job.downstream.select_for_update(no_key=True).order_by("pk"):
        if waiting.status == Job.Status.QUEUED:
            start(waiting)


def complete(job: Job, *, by: User | None, number: int | None = None) -> None:
    """Completing twice changes nothing. With `number`, refuse if that round is no longer the current one."""
    with locked(job) as row:
        require_round(row, number)
        if row.status == Job.Status.COMPLETED:
            return
        if row.status == Job.Status.QUEUED:
            raise ValidationError(
                _("This job waits for “%(job)s”. Complete that one first."), "queued", {"job": row.upstream}
            )
        row.rounds.filter(number=row.round).update(
            status=Round.Status.COMPLETED,
            finished_at=timezone.now(),
            completed_by=by.email if by else "",
            nudge_at=None,
        )
        row.status, row.overdue_at = Job.Status.COMPLETED, None
        row.save(update_fields=["status", "overdue_at"])
        start_downstream(row)


def require_round(job: Job, number: int | None) -> None:
    if number not in (None, job.round):
        raise ValidationError(
            _("The job is in round %(current)s, not round %(number)s. Reload it and try again."),
            "stale_round",
            {"current": job.round, "number": number},
        )
