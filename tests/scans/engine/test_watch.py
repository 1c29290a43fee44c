from datetime import timedelta

import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from core.tenancy.identity import system
from scans.feeds import lookup
from scans.feeds.snapshot import Latest, Snapshot
from scans.models import Triage
from scans.triage.verdicts import reapply
from scans.watch import queue_touched
from tests.advisories import advisory, load, load_kev
from tests.factories import ProjectFactory, TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.engine.reports import sarif, trivy
from tests.scans.engine.steps import OLD, OTHER, events, rescan, states, tick


def test_only_the_targets_that_hold_the_package_are_queued_and_only_once(target):
    scan(target, sbom(OTHER))
    scan(TargetFactory(project=target.project), sbom(OLD))
    load(advisory("GHSA-2", "click"))
    [run] = tick()
    assert (run.target, run.trigger, events(run)) == (target, "advisory", ["new"])
    assert tick() == []


def test_a_clear_version_is_queued_only_to_close_its_finding(target):
    scan(target, sbom("pkg:pypi/click@3.0"))
    load(advisory("GHSA-2", "click", fixed="2.0"))
    assert tick() == []
    for fixed, event in (("4.0", "new"), ("2.5", "withdrawn")):
        load(advisory("GHSA-2", "click", fixed=fixed))
        assert [events(run) for run in tick()] == [[event]]


def test_an_idle_watch_makes_three_queries(target, django_assert_num_queries):
    scan(target, sbom(OLD))
    with system("tick"), django_assert_num_queries(3):
        queue_touched()


def test_an_archived_project_is_left_alone_and_catches_up_when_it_returns(target):
    scan(target, sbom(OTHER))
    load(advisory("GHSA-2", "click"))
    for status, queued in (("archived", 0), ("completed", 1)):
        target.project.status = status
        target.project.save()
        assert len(tick()) == queued


def test_a_first_scan_that_found_no_advisories_is_matched_once_they_load(project):
    target = TargetFactory(project=project)
    assert scan(target, sbom(OLD)).status == "failed"
    load(advisory("GHSA-1", "flask"))
    [run] = tick()
    assert (run.status, run.high_count, run.previous) == ("done", 1, None)


def test_an_advisory_that_lands_during_a_scan_is_still_matched(target, monkeypatch):
    def match_then_load(components, match=lookup.match):
        answers = match(components)
        load(advisory("GHSA-2", "click"))
        with system("tick"):
            queue_touched()
        return answers

    with monkeypatch.context() as patch:
        patch.setattr(lookup, "match", match_then_load)
        assert scan(target, sbom(OTHER)).high_count == 0
    assert [run.high_count for run in tick()] == [1]


def test_a_watch_run_that_breaks_is_queued_again(target, monkeypatch):
    scan(target, sbom(OTHER))
    load(advisory("GHSA-2", "click"))
    with monkeypatch.context() as patch:
        patch.setattr(lookup, "match", None)
        assert [run.status for run in tick()] == ["failed"]
    assert [run.high_count for run in tick()] == [1]


def test_an_unrated_finding_that_becomes_critical_is_raised(target):
    load(advisory("GHSA-1", "flask", severity=None))
    scan(target, sbom(OLD))
    load(advisory("GHSA-1", "flask", severity="CRITICAL"))
    assert [events(run) for run in tick()] == [["raised"]]


def test_an_imported_report_is_checked_again_against_kev_only(target):
    scan(target, trivy(("CVE-2026-0001", {"Severity": "MEDIUM"})))
    load(advisory("GHSA-2", "flask"))
    load_kev("CVE-2026-0002")
    assert tick() == []
    load_kev("CVE-2026-0001")
    assert [events(run) for run in tick()] == [["exploited"]]
    assert states(target) == ["open"]


def test_a_report_does_not_end_the_watch_over_an_earlier_sbom(target):
    scan(target, sbom(OTHER))
    scan(target, sarif())
    load(advisory("GHSA-2", "click"))
    assert [run.high_count for run in tick()] == [1]


def test_expired_triage_queues_one_run(target):
    scan(target, sbom(OLD))
    finding, expiry = target.findings.get(), timezone.now() + timedelta(days=1)
    Triage.objects.create(
        target=target, ids=finding.ids, package_key=finding.package_key, verdict="accepted", expires_at=expiry
    )
    reapply(target, [finding])
    assert tick() == []
    with time_machine.travel(expiry):
        assert (len(tick()), len(tick()), target.findings.get().verdict) == (1, 0, "")


PACKAGES = st.sampled_from(
    [("pypi", "PyPI", "flask"), ("pypi", "PyPI", "click"), ("cargo", "crates.io", "rand")]
)
CVES = st.sampled_from(["CVE-2026-0001", "CVE-2026-0002"])
ADVISORIES = st.builds(
    lambda number, package, **fields: advisory(
        f"{package[0]}-{number}", package[2], ecosystem=package[1], **fields
    ),
    st.integers(1, 2),
    PACKAGES,
    fixed=st.sampled_from([None, "0.5.0", "1.5.0"]),
    severity=st.sampled_from([None, "LOW", "CRITICAL"]),
    aliases=st.lists(CVES, max_size=1),
    withdrawn=st.sampled_from([None, None, None, "2026-01-01T00:00:00Z"]),
)
PURLS = st.builds(
    lambda package, major: f"pkg:{package[0]}/{package[2]}@{major}.0.0", PACKAGES, st.integers(1, 2)
)
LISTS = st.lists(PURLS, min_size=1, max_size=4)


def summary(target):
    columns = ("package", "ids", "versions", "severity", "exploited", "state", "fixed_version")
    return sorted(target.findings.values_list(*columns))


@settings(
    max_examples=25,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(first=LISTS, steps=st.lists(st.one_of(ADVISORIES, ADVISORIES, CVES, LISTS), min_size=4, max_size=7))
def test_the_watch_ends_in_the_same_findings_as_a_full_rescan(target, first, steps):
    with transaction.atomic():
        unwatched = TargetFactory(project=ProjectFactory(status="archived"))
        for step in (first, *steps):
            if isinstance(step, list):
                scan(target, sbom(*step))
                scan(unwatched, sbom(*step))
            else:
                (load if isinstance(step, dict) else load_kev)(step)
                tick()
                Latest.snapshot = Snapshot(0, None)  # the rescan reads every advisory afresh
                rescan(unwatched)
            assert summary(target) == summary(unwatched)
        transaction.set_rollback(True)
