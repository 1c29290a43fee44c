"""Jobs stop repeating when their audit is closed or their project ends, and resume when it opens again."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.models import Audit, Project
from recurrence.locking import locked
from recurrence.models.jobs import Job

ENDED = Q(audit__status=Audit.Status.CLOSED) | ~Q(project__status=Project.Status.ACTIVE)


def jobs_stopped_by(owner: Project | Audit) -> QuerySet[Job]:
    """The jobs that closing it would stop."""
    return owner.jobs.filter(next_due_at__isnull=False).order_by("name")


def resume_if_open(job: Job) -> None:
    """For a locked job, which the caller saves."""
    if job.repeats and job.next_due_at is None and not job.ended:
        job.next_due_at = job.cadence.after(timezone.now())


def resume(owner: Project | Audit) -> None:
    """Call after saving it. Does nothing while it is closed."""
    for job in owner.jobs.filter(repeats=True, next_due_at=None).exclude(ENDED):
        with locked(job) as row:
            resume_if_open(row)
            row.save(update_fields=["next_due_at"])


def try_again(job: Job) -> None:
    """Hand a job that was set aside back to the tick."""
    with locked(job) as row:
        row.error = ""
        row.save(update_fields=["error"])
