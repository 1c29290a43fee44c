import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from alerts.delivery import deliver_next
from recurrence.schedules.firing import run_now
from tests.clients import api_as, browser_as, errors
from tests.factories import TargetFactory
from tests.recurrence.schedules.builders import finish_scans, make_schedule, results
from tests.smtp import text_of


def run_to_the_end(schedule):
    batch = run_now(schedule, force=True, by=None).batch
    finish_scans()
    schedule.refresh_from_db()
    return batch


def read(member, batch, *names):
    body = api_as(member).get(f"/api/v1/batches/{batch.uid}/").json()
    return [body[name] for name in names]


def test_one_failing_target_does_not_stop_its_batch_but_is_no_success(target, admin):
    never_uploaded = TargetFactory()
    schedule = make_schedule()
    batch = run_to_the_end(schedule)
    counts = read(admin, batch, "status", "target_count", "pending_count", "completed_count", "failed_count")
    assert counts == ["completed", 2, 0, 1, 1]
    assert (results(schedule), schedule.last_success_at) == (["completed_with_failures"], None)
    failed = api_as(admin).get(f"/api/v1/batches/{batch.uid}/runs/?only=failed").json()["results"]
    assert [run["target"] for run in failed] == [str(never_uploaded.uid)]


@pytest.mark.parametrize(
    ("threshold", "findings"),
    [("critical", {"critical": 0}), ("medium", {"critical": 0, "high": 1, "medium": 1})],
)
def test_findings_are_summed_down_to_the_threshold(target, admin, threshold, findings):
    schedule = make_schedule(threshold=threshold)
    assert read(admin, run_to_the_end(schedule), "findings", "success_rate") == [findings, 1.0]
    assert schedule.last_success_at == timezone.now()


def test_a_batch_with_nothing_to_scan_has_failed(admin):
    schedule = make_schedule()
    assert read(admin, run_to_the_end(schedule), "status") == ["failed"]
    assert (results(schedule), schedule.last_success_at) == (["failed"], None)


def test_a_member_reads_only_their_projects_part(target, engineer, admin):
    hidden = TargetFactory(name="Hidden target")
    mixed = run_to_the_end(make_schedule())
    foreign = run_to_the_end(make_schedule(selector="explicit", targets=[hidden]))
    assert read(engineer, mixed, "target_count", "failed_count") == [1, 0]
    assert api_as(engineer).get(f"/api/v1/batches/{foreign.uid}/").status_code == 404
    assert browser_as(engineer).get(foreign.admin_url).status_code == 404
    assert "Hidden target" not in browser_as(engineer).get(mixed.admin_url).text
    assert "Hidden target" in browser_as(admin).get(mixed.admin_url).text


def test_the_summary_is_mailed_once_and_covers_what_each_may_see(target, admin, engineer, smtp):
    TargetFactory(name="Hidden target")
    run_to_the_end(make_schedule(notify=[admin.user, engineer.user]))
    finish_scans()
    while deliver_next():
        pass
    [to_admin], [to_engineer] = smtp.to("admin@example.com"), smtp.to("engineer@example.com")
    assert "Weekly: 1 scanned, 1 failed" in to_admin["Subject"]
    assert "Hidden target" in text_of(to_admin)
    assert "Hidden target" not in text_of(to_engineer)


def test_the_csv_has_no_formula_and_no_zero_for_a_failed_target(target, admin):
    TargetFactory(name="=1+1")
    reply = api_as(admin).get(f"/api/v1/batches/{run_to_the_end(make_schedule()).uid}/csv/")
    rows = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert [(row["Target"], row["High"]) for row in rows] == [("Firmware", "1"), ("'=1+1", "")]


def test_the_page_makes_as_many_queries_for_many_runs_as_for_few(target, project, admin):
    browser, counts = browser_as(admin), []
    for more in (0, 60):
        TargetFactory.create_batch(more, project=project)
        batch = run_now(make_schedule(), force=True, by=None).batch
        browser.get(batch.admin_url)
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(batch.admin_url).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_manual_batch_takes_1_to_100_targets_that_the_caller_works_on(target, project, engineer, auditor):
    api = api_as(engineer)
    assert api.post("/api/v1/batches/", {"targets": [target.uid]}).json()["source"] == "manual"
    too_many = [each.uid for each in TargetFactory.create_batch(101, project=project)]
    for targets in ([], too_many, [TargetFactory().uid]):
        assert errors(api.post("/api/v1/batches/", {"targets": targets})).keys() == {"targets"}
    assert api.post("/api/v1/batches/", {"targets": [target.uid], "mode": "fix-and-pr"}).status_code == 403
    assert api_as(auditor).post("/api/v1/batches/", {"targets": [target.uid]}).status_code == 403
