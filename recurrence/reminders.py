"""Reminders about one round. The tick writes the same rows for many, in `statements`."""

from enum import StrEnum

from alerts.addresses import managers, people
from alerts.ledger import record
from alerts.models.ledger import Kind
from recurrence.models.jobs import Job


class Stage(StrEnum):
    DUE = "due"
    STARTED = "started"  # its upstream job was finished
    NUDGE = "nudge"
    OVERDUE = "overdue"


def remind(job: Job, stage: Stage) -> None:
    assignees = [] if stage == Stage.OVERDUE else people(job.assignees.all())
    record(
        Kind.JOB_REMINDER,
        tenant=job.tenant,
        project=job.project,
        occurrence=f"round:{job.pk}:{job.round}",
        stage=stage,
        to=assignees or managers(job.project),
        facts={"job": job.pk, "job_name": job.name, "round": job.round},
    )
