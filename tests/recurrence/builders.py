from datetime import datetime
from zoneinfo import ZoneInfo

from alerts.models.ledger import Notification
from core.tenancy.identity import system
from recurrence.advancing import advance_due_jobs
from recurrence.jobs import KEEP, save_job
from recurrence.models.jobs import Job
from recurrence.nudging import nudge

MONTHLY = {"unit": "monthly", "starts_at": "2027-01-31 09:00"}


def taipei(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Asia/Taipei"))


def make_job(project, *members, recurrence=KEEP, questions=None, name="Review access", **fields):
    """A job assigned to the members."""
    job = Job(project=project, name=name, **fields)
    assignees = [member.user for member in members]
    return save_job(job, by=None, assignees=assignees, recurrence=recurrence, questions=questions)


def tick(*jobs):
    """Advance what is due, and reload the jobs."""
    with system("tick"):
        advance_due_jobs()
        nudge()
    for job in jobs:
        job.refresh_from_db()


def reminders():
    rows = Notification.objects.filter(kind="job_reminder").order_by("pk")
    return [(row.facts["round"], row.stage, row.recipient_email) for row in rows]


def outcomes(job):
    return list(job.rounds.order_by("number").values_list("status", flat=True))
