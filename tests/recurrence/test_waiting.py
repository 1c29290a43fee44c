import pytest
from django.core.exceptions import ValidationError

from recurrence import advancing
from recurrence.jobs import delete_job, save_job
from recurrence.rounds import complete, current_round
from tests.recurrence.builders import MONTHLY, make_job, reminders, taipei, tick


@pytest.fixture
def waiting(job, project, manager):
    return make_job(project, manager, upstream=job, recurrence=MONTHLY, hours_allowed=24)


def test_finishing_the_upstream_job_starts_the_next_and_its_clock(job, waiting, clock):
    with pytest.raises(ValidationError, match="waits for"):
        complete(waiting, by=None)
    assert current_round(waiting).deadline is None
    clock("2027-01-26 10:00")
    complete(job, by=None)
    waiting.refresh_from_db()
    assert (waiting.status, current_round(waiting).deadline) == ("processing", taipei("2027-01-27 10:00"))
    assert reminders() == [(1, "started", "manager@example.com")]


def test_a_queued_job_advances_without_a_reminder(waiting, clock):
    clock("2027-01-31 09:00")
    tick(waiting)
    assert (waiting.status, waiting.round) == ("queued", 2)
    assert reminders() == [(2, "due", "engineer@example.com")]


@pytest.mark.parametrize("start", ["2027-01-31 08:00", "2027-01-31 10:00"])
def test_jobs_that_fall_due_together_wait_again_in_either_order(job, waiting, clock, monkeypatch, start):
    monkeypatch.setattr(advancing, "CHUNK", 1)
    save_job(waiting, by=None, recurrence={"starts_at": start})
    complete(job, by=None)
    complete(waiting, by=None)
    clock("2027-01-31 11:00")
    tick(job, waiting)
    assert (job.status, waiting.status, waiting.round) == ("processing", "queued", 2)


def test_a_job_is_released_when_its_upstream_job_goes(job, waiting):
    delete_job(job)
    waiting.refresh_from_db()
    assert waiting.status == "processing"


def test_waiting_twice_in_a_round_reminds_once(job, waiting):
    for upstream, status in ((None, "processing"), (job, "queued"), (None, "processing")):
        waiting.upstream = upstream
        assert save_job(waiting, by=None).status == status
    assert len(reminders()) == 1


def test_jobs_cannot_wait_in_a_circle(job, waiting, project):
    job.upstream = make_job(project, upstream=waiting)
    with pytest.raises(ValidationError, match="cannot wait for itself"):
        save_job(job, by=None)
