import pytest

from recurrence.jobs import save_job
from recurrence.runs import runs_of
from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.recurrence.builders import MONTHLY, make_job, reminders, tick
from tests.scans.builders import archive, run_all, sbom, scan, upload

BOM = sbom("pkg:npm/left-pad@1.0.0")


@pytest.fixture
def job(clock, project, engineer):
    load(advisory("GHSA-0001", "left-pad", ecosystem="npm"))
    recurrence = MONTHLY | {"auto_execute": True}
    return make_job(project, engineer, recurrence=recurrence, target=TargetFactory(project=project))


def runs(job):
    return [(run.round_number, run.trigger, run.status) for run in runs_of(job)]


def test_a_due_job_rescans_the_latest_upload_in_its_new_round(job, clock):
    first = scan(job.target, BOM)
    clock("2027-01-31 09:00")
    tick()
    assert runs(job) == [(2, "job", "pending"), (1, "upload", "done")]
    run_all()
    automatic = runs_of(job)[0]
    assert (automatic.status, automatic.upload, automatic.requested_by) == ("done", first.upload, None)


def test_with_nothing_uploaded_the_run_fails_and_the_reminder_still_goes(job, clock):
    clock("2027-01-31 09:00")
    tick()
    run_all()
    assert (runs(job), len(reminders())) == ([(2, "job", "failed")], 1)


def test_without_auto_execute_nothing_is_scanned(job, clock):
    save_job(job, by=None, recurrence={"auto_execute": False})
    clock("2027-01-31 09:00")
    tick()
    assert runs(job) == []


def test_a_job_keeps_its_runs_when_it_changes_target(job, project):
    upload(job.target, BOM)
    job.target = TargetFactory(project=project)
    assert runs(save_job(job, by=None)) == [(1, "upload", "pending")]


@pytest.mark.parametrize(
    ("itself", "source", "status"),
    [
        (True, BOM, "completed"),
        (False, BOM, "processing"),
        (True, archive({"bom.json": BOM, "package-lock.json": "{"}), "processing"),
        (True, b"not a source", "processing"),
    ],
    ids=["done", "not asked to", "partial", "failed"],
)
def test_a_job_completes_itself_only_on_a_whole_scan(job, itself, source, status):
    job.completes_itself = itself
    scan(save_job(job, by=None).target, source, "source")
    job.refresh_from_db()
    assert job.status == status


def test_a_scan_from_an_earlier_round_does_not_complete_this_one(job, clock):
    job.completes_itself = True
    upload(save_job(job, by=None, recurrence={"auto_execute": False}).target, BOM)
    clock("2027-01-31 09:00")
    tick()
    run_all()
    job.refresh_from_db()
    assert (job.status, runs(job)) == ("processing", [(1, "upload", "done")])
