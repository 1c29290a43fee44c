import pytest

from recurrence.jobs import save_job
from recurrence.rounds import complete
from recurrence.stopping import jobs_stopped_by, resume
from recurrence.summary import summary
from tests.factories import AuditFactory
from tests.recurrence.builders import MONTHLY, make_job, reminders, taipei, tick


@pytest.fixture
def job(clock, project, engineer):
    job = make_job(project, engineer, recurrence=MONTHLY, audit=AuditFactory(project=project))
    complete(job, by=engineer.user)
    return job


def set_status(owner, status):
    owner.status = status
    owner.save()
    resume(owner)


@pytest.mark.parametrize(
    ("kind", "ended", "reopened"),
    [("audit", "closed", "open"), ("project", "completed", "active"), ("project", "archived", "active")],
)
def test_a_job_stops_with_its_audit_or_project_and_resumes_with_it(job, clock, kind, ended, reopened):
    owner = getattr(job, kind)
    assert list(jobs_stopped_by(owner)) == [job]
    set_status(owner, ended)
    clock("2027-02-01 09:00")
    tick(job)
    assert (job.status, job.next_due_at, job.last_run_at, reminders()) == ("completed", None, None, [])
    assert summary(job) == "stopped repeating · round 1"

    set_status(owner, reopened)
    tick(job)
    assert (job.round, job.next_due_at) == (1, taipei("2027-02-28 09:00"))


def test_a_stopped_job_resumes_when_it_moves_to_an_open_audit(job, clock, project):
    set_status(job.audit, "closed")
    clock("2027-02-01 09:00")
    tick(job)
    assert save_job(job, by=None).next_due_at is None
    job.audit = AuditFactory(project=project)
    assert save_job(job, by=None).next_due_at == taipei("2027-02-28 09:00")
