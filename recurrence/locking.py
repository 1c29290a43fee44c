from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from recurrence.models.jobs import Job


@contextmanager
def locked(job: Job) -> Iterator[Job]:
    """The job as it is stored now, held against the tick and other writers.

    This is the only way to the scheduler's columns, so a copy loaded earlier can never rewind them.
    That copy is brought up to date afterwards.
    """
    with transaction.atomic():
        yield Job.objects.select_for_update(no_key=True).get(pk=job.pk)
    job.refresh_from_db()
