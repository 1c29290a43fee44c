from datetime import datetime
from zoneinfo import ZoneInfo

from recurrence.jobs import KEEP, save_job
from recurrence.models.jobs import Job

MONTHLY = {"unit": "monthly", "starts_at": "2027-01-31 09:00"}


def taipei(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Asia/Taipei"))


def make_job(project, *members, recurrence=KEEP, questions=None, name="Review access", **fields):
    """A job assigned to the members."""
    job = Job(project=project, name=name, **fields)
    assignees = [member.user for member in members]
    return save_job(job, by=None, assignees=assignees, recurrence=recurrence, questions=questions)
