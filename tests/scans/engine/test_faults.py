from contextlib import contextmanager

from django.db import OperationalError
from django.utils import timezone

from scans.engine.claiming import claim_next
from scans.fixes import proposing
from scans.models import Run
from scans.problems import Refusal
from scans.running import MAX_TRIES, work_on
from scans.signals import scan_completed
from tests.scans.builders import run_all, sbom, scan, upload
from tests.scans.engine.steps import OLD, rescan, states


@contextmanager
def receiver_raising(error):
    def refuse(**kwargs):
        raise error

    scan_completed.connect(refuse)
    yield
    scan_completed.disconnect(refuse)


def expire_leases():
    Run.objects.filter(available_at__isnull=False).update(available_at=timezone.now())


def test_findings_do_not_commit_without_their_alerts(target):
    with receiver_raising(KeyError()):
        run = scan(target, sbom(OLD))
    assert (run.status, states(target), target.last_run) == ("failed", [], None)
    assert "KeyError" in run.error
    assert rescan(target).high_count == 1


def test_a_run_that_loses_the_database_is_tried_again(target):
    with receiver_raising(OperationalError()):
        run = scan(target, sbom(OLD))
    assert (run.status, states(target)) == ("running", [])
    expire_leases()
    run_all()
    assert (target.runs.get().status, states(target)) == ("done", ["open"])


def test_a_run_that_keeps_killing_its_worker_fails(target, completed):
    run = upload(target, sbom(OLD))
    for _ in range(MAX_TRIES):
        claim_next()
        expire_leases()
    run_all()
    assert completed == [(run.pk, "failed")]


def test_a_worker_that_outlived_its_lease_changes_nothing(target, completed):
    upload(target, sbom(OLD))
    stalled = claim_next()
    expire_leases()
    claim_next()
    work_on(stalled)
    assert (states(target), completed) == ([], [])


def test_fixes_are_stored_before_the_run_ends(target):
    scan(target, b"flask==1.0\n", "requirements.txt")
    run = rescan(target, mode="fix")
    assert (run.status, run.error, run.fixes.get().upgrade) == ("done", "", "2.0")


def test_refused_fixes_are_shown_and_lose_no_finding(target, completed, monkeypatch):
    def refuse(run):
        assert target.runs.get(pk=run.pk).status == "running"
        raise Refusal("The push was refused.")

    monkeypatch.setattr(proposing, "propose", refuse)
    scan(target, sbom(OLD))
    run = rescan(target, mode="fix")
    assert (run.status, run.error, run.high_count) == ("done", "The push was refused.", 1)
    assert completed[1:] == [(run.pk, "done")]
