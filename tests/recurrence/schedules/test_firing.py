from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from core.tenancy.identity import in_tenant
from recurrence.models.schedules import Schedule
from recurrence.schedules.firing import run_now
from recurrence.schedules.saving import save_schedule
from recurrence.schedules.selecting import selected
from scans.engine.claiming import claim_next
from scans.models.batches import Batch
from scans.queueing import queue_run
from scans.targets import set_tags
from tests.factories import ProjectFactory, TargetFactory
from tests.recurrence.schedules.builders import finish_scans, make_schedule, results, sweep

HOUR = timedelta(hours=1)


def test_a_days_outage_makes_one_batch(target, clock):
    schedule = make_schedule(cron="0 * * * *")
    clock.shift(24 * HOUR)
    sweep()
    sweep()
    schedule.refresh_from_db()
    assert Batch.objects.count() == 1
    assert schedule.next_run_at == datetime(2027, 3, 2, 2, tzinfo=UTC)


@pytest.mark.django_db(transaction=True)
def test_several_sweeps_at_once_make_one_batch_per_firing(target, clock):
    schedules = [make_schedule() for _ in range(5)]
    clock.shift(HOUR)

    def sweep_apart(_):
        sweep()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sweep_apart, range(4)))
    assert [results(schedule) for schedule in schedules] == [["running"]] * 5
    assert Batch.objects.count() == 5


def test_a_never_firing_rule_that_was_forced_in_does_not_stop_the_others(target, clock):
    bad, good = make_schedule(), make_schedule()
    Schedule.objects.filter(pk=bad.pk).update(cron="0 0 31 2 *")
    clock.shift(HOUR)
    sweep()
    sweep()
    assert (results(bad), results(good)) == (["failed"], ["running"])


def test_a_switched_off_schedule_does_not_fire_and_does_not_catch_up(target, clock):
    schedule = make_schedule(enabled=False)
    clock.shift(2 * HOUR)
    sweep()
    schedule.enabled = True
    save_schedule(schedule)
    sweep()
    assert results(schedule) == []


def test_a_form_left_open_does_not_undo_a_firing(target, clock):
    stale = make_schedule()
    clock.shift(HOUR)
    sweep()
    save_schedule(stale)
    assert (stale.last_run_at, stale.next_run_at) == (timezone.now(), datetime(2027, 3, 2, 2, tzinfo=UTC))


def test_selectors_reach_no_other_tenant_and_no_ended_project(target, project, outsider):
    near_miss, ended = TargetFactory(), TargetFactory(project=ProjectFactory(status="completed"))
    for each, tag in [(target, "Critical"), (near_miss, "critical-path"), (ended, "critical")]:
        set_tags(each, [tag])
    with in_tenant(outsider.tenant_id):
        set_tags(TargetFactory(), ["critical"])
    assert set(selected(make_schedule())) == {target, near_miss}
    assert set(selected(make_schedule(selector="tag", tag="CRITICAL"))) == {target}
    assert set(selected(make_schedule(selector="project", scope=project))) == {target}
    assert set(selected(make_schedule(selector="explicit", targets=[near_miss, ended]))) == {near_miss}


def test_a_firing_is_skipped_while_the_last_batch_runs_unless_forced(target, clock):
    schedule = make_schedule(cron="0 * * * *")
    for _ in range(2):
        clock.shift(HOUR)
        sweep()
    run_now(schedule, force=True, by=None)
    assert results(schedule) == ["running", "skipped_concurrent", "running"]
    assert Schedule.objects.get().next_run_at > timezone.now()


def test_the_minimum_interval_counts_from_the_last_start_and_forgives_the_sweeps_delay(target, clock):
    schedule = make_schedule(cron="0 * * * *", interval_value=2)
    for _ in range(3):
        clock.shift(HOUR - timedelta(seconds=5))
        sweep()
        finish_scans()
    assert results(schedule) == ["completed", "skipped_interval", "completed"]


def test_a_tools_interval_leaves_out_what_it_scanned_lately(target, project):
    schedule = make_schedule(tool_intervals={"builtin": {"value": 1, "unit": "days"}})
    run_now(schedule, force=False, by=None)
    finish_scans()
    assert run_now(schedule, force=False, by=None).result == "skipped_interval"
    newcomer = TargetFactory(project=project)
    firing = run_now(schedule, force=False, by=None)
    assert (firing.left_out, firing.batch.runs.get().target) == (1, newcomer)
    assert run_now(schedule, force=True, by=None).batch.runs.count() == 2


def test_a_batch_shares_an_unclaimed_run(target):
    waiting = queue_run(target, trigger="manual")
    assert run_now(make_schedule(), force=False, by=None).batch.runs.get() == waiting


def test_a_batch_completes_and_its_guard_opens_after_its_worker_is_lost(target, clock):
    schedule = make_schedule()
    run_now(schedule, force=False, by=None)
    assert claim_next()
    finish_scans()
    assert results(schedule) == ["running"]
    clock.shift(timedelta(seconds=301))
    finish_scans()
    run_now(schedule, force=False, by=None)
    assert results(schedule) == ["completed", "running"]


def test_the_command_queues_a_batch_and_says_when_a_guard_skips_it(target, capsys):
    make_schedule(key="weekly")
    for flags in ([], [], ["--force"]):
        call_command("trigger_schedule", "weekly", *flags)
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
        "Queued",
        "skipped_concurrent:",
        "Queued",
    ]
