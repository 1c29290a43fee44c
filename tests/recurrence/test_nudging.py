import pytest

from recurrence import agenda
from recurrence.jobs import save_job
from recurrence.models.jobs import Job
from recurrence.rounds import complete, current_round
from tests.recurrence.builders import MONTHLY, make_job, reminders, tick


@pytest.fixture
def job(clock, project, engineer, manager):
    """Round 2 started on 01-31 at 09:00, and has eight hours."""
    job = make_job(project, engineer, recurrence=MONTHLY, hours_allowed=8)
    complete(job, by=None)
    clock("2027-01-31 09:00")
    tick(job)
    return job


def test_assignees_are_nudged_before_the_end_and_managers_once_after(job, clock):
    for time, count in (("14:59", 1), ("15:00", 2), ("16:59", 2), ("17:00", 3), ("23:00", 3)):
        clock(f"2027-01-31 {time}")
        tick()
        assert len(reminders()) == count
    assert reminders()[1:] == [(2, "nudge", "engineer@example.com"), (2, "overdue", "manager@example.com")]
    assert list(agenda.overdue(Job.objects.all())) == [job]


@pytest.mark.parametrize(("time", "late"), [("17:00", False), ("17:01", True)])
def test_a_round_finished_after_its_time_is_late_and_nobody_is_chased(job, clock, time, late):
    clock(f"2027-01-31 {time}")
    complete(job, by=None)
    tick()
    assert (current_round(job).late, len(reminders())) == (late, 1)


def test_more_time_moves_the_open_rounds_deadline(job, clock):
    job.hours_allowed = 48
    save_job(job, by=None)
    clock("2027-01-31 18:00")
    tick()
    assert (len(reminders()), list(agenda.overdue(Job.objects.all()))) == (1, [])


def test_nobody_is_chased_in_an_ended_project(job, clock, project):
    project.status = "archived"
    project.save()
    clock("2027-02-02 09:00")
    tick()
    assert len(reminders()) == 1
