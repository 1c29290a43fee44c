from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import InternalError, OperationalError, connection

from alerts.models.ledger import Notification
from core.models import Participant
from core.tenancy.identity import in_tenant, system
from recurrence import advancing, agenda
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.rounds import complete, current_round
from recurrence.stopping import try_again
from tests.factories import ProjectFactory, join
from tests.recurrence.builders import MONTHLY, make_job, outcomes, reminders, taipei, tick

DUE = "2027-01-31 09:03"


def test_nothing_happens_before_the_due_time(job, clock):
    clock("2027-01-31 08:59")
    tick(job)
    assert (job.round, reminders()) == (1, [])


def test_a_completed_job_is_reopened_as_the_same_job(job, clock, engineer):
    complete(job, by=engineer.user)
    clock(DUE)
    tick()
    tick(job)
    assert (Job.objects.get(), job.status, job.round) == (job, "processing", 2)
    assert (job.last_run_at, job.next_due_at) == (taipei(DUE), taipei("2027-02-28 09:00"))
    assert outcomes(job) == ["completed", "open"]
    assert reminders() == [(2, "due", "engineer@example.com")]


def test_what_the_tick_writes_is_found_again_by_its_values(job, clock):
    clock(DUE)
    tick(job)
    started = current_round(job)
    assert Round.objects.get(uid=started.uid, due_at=taipei("2027-01-31 09:00"), started_at=taipei(DUE))
    assert Job.objects.get(next_due_at=taipei("2027-02-28 09:00"))
    assert started.uid.version == Notification.objects.get().uid.version == 7


def test_an_unfinished_round_is_missed_but_never_the_first(job, clock):
    clock(DUE)
    tick()
    assert not agenda.overdue(Job.objects.all())
    clock("2027-02-28 09:00")
    tick(job)
    assert outcomes(job) == ["rolled_over", "missed", "open"]
    assert [number for number, *_ in reminders()] == [2, 3]
    assert list(agenda.overdue(Job.objects.all())) == [job]


def test_after_an_outage_one_round_starts_and_counts_those_skipped(job, clock):
    clock("2027-05-02 12:00")
    tick(job)
    started = current_round(job)
    assert (job.round, started.skipped, started.due_at) == (2, 3, taipei("2027-04-30 09:00"))
    assert job.next_due_at == taipei("2027-05-31 09:00")


def test_reminders_fall_back_to_managers_and_then_admins(job, clock, engineer, manager, admin):
    Participant.objects.filter(user=engineer.user).delete()
    clock(DUE)
    tick()
    manager.user.is_active = False
    manager.user.save()
    clock("2027-02-28 09:00")
    tick()
    assert reminders() == [(2, "due", "manager@example.com"), (3, "due", "admin@example.com")]


def test_each_tenant_gets_its_own_reminders_in_each_persons_language(job, clock, outsider):
    with in_tenant(outsider.tenant_id):
        project = ProjectFactory()
        make_job(project, join(project, email="other@example.com", language="zh-hant"), recurrence=MONTHLY)
    clock(DUE)
    tick()
    columns = ("recipient_email", "language", "time_zone")
    assert Notification.objects.values_list(*columns).get() == ("engineer@example.com", "en", "Asia/Taipei")
    with in_tenant(outsider.tenant_id):
        assert Notification.objects.values_list(*columns).get() == (
            "other@example.com",
            "zh-hant",
            "Asia/Taipei",
        )


def test_a_spent_budget_leaves_the_newest_for_the_next_tick(clock, project, monkeypatch):
    monkeypatch.setattr(advancing, "CHUNK", 2)
    jobs = [
        make_job(project, recurrence=MONTHLY | {"starts_at": f"2027-01-0{day}"}) for day in (5, 1, 4, 2, 3)
    ]
    with system("tick"):
        advancing.advance_due_jobs(budget=0)
    assert set(Job.objects.filter(run_count=1)) == {jobs[1], jobs[3]}
    tick()
    assert Job.objects.filter(run_count=1).count() == 5


@pytest.mark.parametrize(
    "damage", [{"time_zone": "Mars/Olympus"}, {"interval": 0}, {"unit": "often"}, {"anchor": ""}]
)
def test_a_bad_row_is_set_aside_and_the_others_go_on(job, clock, project, engineer, damage):
    others = [make_job(project, engineer, recurrence=MONTHLY) for _ in range(3)]
    sound = Job.objects.values(*damage).get(pk=job.pk)
    Job.objects.filter(pk=job.pk).update(**damage)
    clock(DUE)
    tick(job, *others)
    assert [other.round for other in others] == [2, 2, 2]
    assert (job.round, list(agenda.set_aside(Job.objects.all()))) == (1, [job])

    Job.objects.filter(pk=job.pk).update(**sound)
    try_again(job)
    tick(job)
    assert (job.round, job.error) == (2, "")


def test_a_row_that_the_database_refuses_is_set_aside_unchanged(job, clock, project):
    other = make_job(project, recurrence=MONTHLY)
    Round.objects.create(job=job, number=2, due_at=job.created_at, started_at=job.created_at)
    clock(DUE)
    tick(job, other)
    assert (job.round, other.round, reminders()) == (1, 2, [])
    assert job.error.startswith("IntegrityError")


@pytest.mark.parametrize("trouble", [OperationalError, InternalError])
def test_trouble_in_the_database_sets_no_job_aside(job, clock, trouble):
    def fail_to_insert(execute, sql, *others):
        if "INSERT" in sql:
            raise trouble("the connection was ended")
        return execute(sql, *others)

    clock(DUE)
    with connection.execute_wrapper(fail_to_insert), pytest.raises(trouble):
        tick()
    tick(job)
    assert (job.round, job.error) == (2, "")


@pytest.mark.django_db(transaction=True)
def test_two_ticks_at_once_advance_each_job_once(clock, project, engineer, monkeypatch):
    monkeypatch.setattr(advancing, "CHUNK", 3)
    for _ in range(20):
        make_job(project, engineer, recurrence=MONTHLY)
    clock(DUE)
    together = Barrier(2)

    def run(_):
        together.wait()
        try:
            tick()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, range(2)))
    assert set(Job.objects.values_list("run_count", "error")) == {(1, "")}
    assert (Round.objects.count(), len(reminders())) == (40, 20)
