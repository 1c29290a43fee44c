from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.tenancy.identity import in_tenant, system
from core.work.queues import QueueFull
from scans.engine.claiming import claim_next
from scans.models import Run
from scans.queueing import queue_run, queue_runs
from tests.factories import TargetFactory
from tests.scans.builders import run_all, sbom, upload
from tests.scans.engine.steps import OLD, rescan


@pytest.fixture
def targets(project):
    return TargetFactory.create_batch(4, project=project)


def test_the_same_request_is_one_run_until_it_is_claimed(targets):
    run = queue_run(targets[0], trigger="schedule")
    assert queue_run(targets[0], trigger="job", threshold="all") == run
    assert queue_run(targets[0], trigger="schedule", mode="fix") != run
    assert claim_next() == run
    assert queue_run(targets[0], trigger="schedule") != run


def test_a_person_takes_over_the_run_that_the_watch_queued(targets, manager):
    run = queue_run(targets[0], trigger="advisory")
    shared = queue_run(targets[0], trigger="manual", by=manager.user)
    assert (shared, shared.trigger, shared.requested_by, shared.priority) == (run, "manual", manager.user, 0)


def test_a_batch_shares_the_waiting_run_of_the_latest_upload(targets):
    upload(targets[0], sbom())
    assert upload(targets[0], sbom(OLD)) == queue_run(targets[0], trigger="schedule")


def test_manual_runs_go_first_then_uploads_then_the_watch_then_schedules(targets):
    queue_run(targets[0], trigger="schedule")
    queue_run(targets[1], trigger="advisory")
    upload(targets[2], sbom(OLD))
    queue_run(targets[3], trigger="manual")
    assert [claim_next().trigger for _ in targets] == ["manual", "upload", "advisory", "schedule"]


def test_a_target_has_one_run_at_a_time_and_its_uploads_go_in_order(targets):
    first = upload(targets[0], sbom())
    upload(targets[0], sbom(OLD))
    queue_run(targets[0], trigger="manual")
    assert (claim_next(), claim_next()) == (first, None)


def test_a_full_queue_refuses_people_but_not_the_system(targets, settings):
    settings.MAX_WAITING_SCANS = 2
    waiting = [queue_run(target, trigger="manual") for target in targets[:2]]
    with pytest.raises(QueueFull):
        queue_run(targets[2], trigger="manual")
    with pytest.raises(QueueFull):
        upload(targets[2], sbom(OLD))
    assert queue_run(targets[0], trigger="manual") == waiting[0]
    assert Run.objects.count() == 2
    queue_runs([target.pk for target in targets], trigger="schedule")
    assert Run.objects.count() == 4


def test_tenants_take_turns_within_their_caps(targets, outsider, settings):
    settings.MAX_RUNNING_SCANS = 2
    with in_tenant(outsider.tenant_id):
        theirs = TargetFactory()
    with system("tick"):
        queue_runs([target.pk for target in (*targets, theirs)], trigger="schedule")
    served = [run.tenant_id for run in iter(claim_next, None)]
    assert (len(served), outsider.tenant_id in served[:2]) == (3, True)


def test_another_tenants_target_is_not_queued(tenant, outsider):
    with in_tenant(outsider.tenant_id):
        theirs = TargetFactory()
    assert queue_runs([theirs.pk], trigger="manual") == {}


def test_a_target_with_no_source_gives_a_failed_run(targets, completed):
    run = rescan(targets[0], trigger="job")
    assert "nothing was ever uploaded" in run.error
    assert completed == [(run.pk, "failed")]


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_run_each_request_once(target, targets, completed):
    def work(_):
        with in_tenant(target.tenant_id):
            run_all()
        connection.close()

    runs = [upload(each, sbom(OLD, f"pkg:pypi/click@{turn}")) for turn in range(3) for each in targets]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert sorted(completed) == [(run.pk, "done") for run in runs]
    assert [each.findings.count() for each in targets] == [1] * 4
