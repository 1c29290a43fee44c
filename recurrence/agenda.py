"""Which jobs need attention. The dashboard counts these, and the lists filter by them."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.models import User
from recurrence.models.jobs import Job
from recurrence.stopping import ENDED

SOON = timedelta(days=14)
Jobs = QuerySet[Job]


def overdue(jobs: Jobs) -> Jobs:
    """In progress, and past the time allowed or behind by a missed round, since `overdue_at`."""
    return jobs.filter(status=Job.Status.PROCESSING, overdue_at__lte=timezone.now()).exclude(ENDED)


def is_overdue(job: Job) -> bool:
    behind = job.overdue_at is not None and job.overdue_at <= timezone.now()
    return behind and job.status == Job.Status.PROCESSING and not job.ended


def upcoming(jobs: Jobs) -> Jobs:
    """The next round starts, or this round's time ends, within two weeks."""
    now = timezone.now()
    return jobs.filter(Q(next_due_at__lte=now + SOON) | Q(overdue_at__range=(now, now + SOON))).exclude(ENDED)


def set_aside(jobs: Jobs) -> Jobs:
    return jobs.exclude(error="")


def mine(jobs: Jobs, user: User) -> Jobs:
    return jobs.filter(assignees__user=user)


DUE: dict[str, Callable[[Jobs], Jobs]] = {"overdue": overdue, "upcoming": upcoming, "set_aside": set_aside}
