from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import Participant
from core.projects.history import Change
from recurrence.evidence import add_evidence
from recurrence.jobs import delete_job, reassign, save_job
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job
from tests.factories import AuditFactory, TargetFactory
from tests.recurrence.builders import MONTHLY, make_job, taipei, tick


@pytest.fixture
def running(job, clock):
    """In round 2, and next due on 02-28."""
    clock("2027-02-10 12:00")
    tick(job)
    return job


@pytest.mark.parametrize(
    ("change", "due"),
    [
        ({"starts_at": "2026-12-01 08:00"}, "2026-12-01 08:00"),
        ({"starts_at": date(2027, 6, 1)}, "2027-06-01 00:00"),
        ({"unit": "weekly"}, "2027-02-14 09:00"),
        ({"interval": 2}, "2027-03-31 09:00"),
        ({"time_zone": "Asia/Tokyo"}, "2027-02-28 09:00"),
        (MONTHLY | {"time_zone": "Asia/Tokyo"}, "2027-02-28 08:00"),
        ({"starts_at": "2027-01-31T01:00:00.5Z"}, "2027-02-28 09:00"),
        (MONTHLY, "2027-02-28 09:00"),
    ],
)
def test_only_a_new_anchor_can_move_the_due_time_back(running, change, due):
    assert save_job(running, by=None, recurrence=change).next_due_at == taipei(due)


def test_a_round_that_is_already_due_still_starts_after_a_new_unit(job, clock):
    clock("2027-01-31 09:01")
    save_job(job, by=None, recurrence={"unit": "weekly"})
    tick(job)
    assert (job.round, job.next_due_at) == (2, taipei("2027-02-07 09:00"))


def test_switching_back_on_goes_to_the_first_occurrence_after_now(running, clock):
    assert save_job(running, by=None, recurrence=None).next_due_at is None
    clock("2027-04-02 12:00")
    assert save_job(running, by=None, recurrence=MONTHLY).next_due_at == taipei("2027-04-30 09:00")


def test_a_stale_copy_saved_between_rounds_rewinds_nothing(job, clock):
    stale = Job.objects.get()
    for now, due in (("2027-01-31", "2027-02-28"), ("2027-02-28", "2027-03-31")):
        clock(f"{now} 09:00")
        tick()
        stale.name = now
        assert save_job(stale, by=None, recurrence=MONTHLY).next_due_at == taipei(f"{due} 09:00")
    assert Job.objects.values_list("name", "run_count").get() == ("2027-02-28", 2)


def test_saving_an_unchanged_job_writes_nothing(clock, project, engineer):
    recurrence = MONTHLY | {"auto_execute": True, "alert_recipients": [{"party_role": "supplier"}]}
    job = make_job(project, engineer, recurrence=recurrence, target=TargetFactory(project=project))
    with CaptureQueriesContext(connection) as queries:
        save_job(job, by=None, assignees=[engineer.user], recurrence=recurrence, questions=[])
    assert not [
        query
        for query in queries
        if any(f'{verb} "' in query["sql"] for verb in ("UPDATE", "INTO", "DELETE FROM"))
    ]


def test_a_default_frequency_alone_makes_nothing_recur(clock, project):
    project.default_frequency = "weekly"
    project.save()
    assert make_job(project).next_due_at is None
    assert make_job(project, recurrence={"starts_at": "2027-02-01"}).unit == "weekly"


def test_a_job_keeps_a_unit_that_is_no_longer_offered(job):
    Frequency.objects.update(enabled=False)
    assert save_job(job, by=None, recurrence={"interval": 2}).interval == 2


def test_changes_to_assignees_and_recurrence_are_kept_with_who_made_them(job, manager, engineer):
    reassign(Participant.objects.get(user=engineer.user), to=manager.user, by=manager.user)
    save_job(job, by=manager.user, recurrence=None)
    people, recurrence = Change.objects.filter(by="manager@example.com").order_by("pk")
    assert (people.before, people.after) == (["engineer@example.com"], ["manager@example.com"])
    assert (recurrence.before["unit"], recurrence.after) == ("monthly", None)


def test_a_target_has_one_job_and_bears_its_name(clock, project):
    first, second = TargetFactory.create_batch(2, project=project)
    job = make_job(project, target=first, name="Firmware scan")
    with pytest.raises(ValidationError, match="already has this target"):
        make_job(project, target=first)
    job.target = second
    save_job(job, by=None)
    assert dict(project.targets.values_list("pk", "label")) == {first.pk: "", second.pk: "Firmware scan"}


def test_links_and_assignees_stay_inside_the_project(project, auditor):
    with pytest.raises(ValidationError, match="another project"):
        make_job(project, audit=AuditFactory())
    with pytest.raises(ValidationError, match="not a participant"):
        make_job(project, auditor)
    assert not Job.objects.exists()


def test_only_a_job_with_no_history_can_be_deleted(job, project, engineer):
    delete_job(make_job(project))
    add_evidence(job, by=engineer.user, note="Checked")
    with pytest.raises(ValidationError, match="has a history"):
        delete_job(job)
    assert list(Job.objects.all()) == [job]
