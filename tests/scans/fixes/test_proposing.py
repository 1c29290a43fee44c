import json

import pytest

from scans.fixes.proposing import propose
from scans.models.findings import Finding
from scans.queueing import queue_run
from scans.running import run_next
from tests.advisories import advisory, load
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.external.uploads import zipped

NPM_LOCK = json.dumps({"lockfileVersion": 3, "packages": {"node_modules/gizmo": {"version": "1.0.0"}}})


@pytest.fixture
def target(project):
    load(
        advisory("PY-1", "widget", fixed="1.2", severity="CRITICAL"),
        advisory("PY-2", "widget", fixed="1.4"),
        advisory("PY-3", "widget", fixed="2.0", severity=None),
        advisory("PY-4", "abandoned"),
        advisory("NPM-1", "gizmo", ecosystem="npm", fixed="1.0.1"),
    )
    return TargetFactory(project=project)


def fix(target, data=None, name="requirements.txt", threshold="high", mode="fix"):
    if data:
        assert not scan(target, data, name).fixes.exists()
    run = queue_run(target, trigger="manual", mode=mode, threshold=threshold)
    assert run_next()
    run.refresh_from_db()
    assert (run.status, run.error) == ("done", "")
    return run


def rows(run):
    return [
        (each.path, each.upgrade, bool(each.patch), each.command, each.fixed_count)
        for each in run.fixes.all()
    ]


@pytest.mark.parametrize(
    ("threshold", "upgrade", "count"), [("critical", "1.2", 1), ("high", "1.4", 2), ("all", "2.0", 3)]
)
def test_the_upgrade_is_the_smallest_that_clears_the_threshold(target, threshold, upgrade, count):
    [proposed] = fix(target, b"widget==1.0\n", threshold=threshold).fixes.all()
    assert (proposed.upgrade, proposed.fixed_count, len(proposed.ids)) == (upgrade, count, count)
    assert proposed.patch.endswith(f"-widget==1.0\n+widget=={upgrade}\n")
    assert set(target.findings.values_list("state", flat=True)) == {"open"}


def test_an_upgrade_skips_a_release_with_a_flaw_of_its_own(target):
    load(advisory("PY-5", "widget", introduced="1.3", fixed="1.6"))
    assert fix(target, b"widget==1.0\n").fixes.get().upgrade == "1.6"


def test_only_patched_findings_count_as_fixed(target):
    source = zipped({"requirements.txt": "abandoned==1.0\nwidget==1.0\n", "web/package-lock.json": NPM_LOCK})
    assert rows(fix(target, source.getvalue(), "source.zip")) == [
        ("requirements.txt", "1.4", True, "", 2),
        ("requirements.txt", "", False, "", 0),
        ("web/package-lock.json", "1.0.1", False, "cd ./web && npm install gizmo@1.0.1", 0),
    ]


@pytest.mark.parametrize(("second", "count"), [("widget==1.1", 2), ("widget==1.0 --hash=sha256:00", 0)])
def test_a_finding_in_two_files_counts_once_and_only_if_both_are_patched(target, second, count):
    source = zipped({"a/requirements.txt": "widget==1.0", "b/requirements.txt": second})
    assert [each.fixed_count for each in fix(target, source.getvalue(), "source.zip").fixes.all()] == [
        count,
        0,
    ]


def test_a_file_in_a_nested_archive_is_not_patched(target):
    source = zipped({"old.zip": zipped({"requirements.txt": "widget==1.0"}).getvalue()})
    assert fix(target, source.getvalue(), "source.zip").fixes.get().patch == ""


def test_an_sbom_gets_the_upgrade_alone(target):
    assert rows(fix(target, sbom("pkg:pypi/widget@1.0"), "bom.json")) == [("bom.json", "1.4", False, "", 0)]


def test_a_reports_package_gets_the_version_that_the_report_names(target):
    flaw = {
        "VulnerabilityID": "CVE-2026-1",
        "PkgName": "zlib",
        "InstalledVersion": "1.2",
        "FixedVersion": "1.3",
    }
    results = [{"Target": "image", "Type": "alpine", "Vulnerabilities": [{**flaw, "Severity": "HIGH"}]}]
    report = json.dumps({"SchemaVersion": 2, "ArtifactName": "image", "Results": results})
    assert rows(fix(target, report.encode(), "trivy.json")) == [("", "1.3", False, "", 0)]


def test_a_triaged_finding_gets_no_fix(target):
    scan(target, b"widget==1.0\n", "requirements.txt")
    Finding.objects.update(verdict="accepted")
    assert rows(fix(target)) == []


def test_proposing_again_doubles_nothing(target):
    run = fix(target, b"widget==1.0\n")
    propose(run)
    assert rows(run) == [("requirements.txt", "1.4", True, "", 2)]


def test_an_upload_in_pull_request_mode_still_gets_its_patch(target):
    run = fix(target, b"widget==1.0\n", mode="fix-and-pr")
    assert (run.fixes.get().fixed_count, run.pull_request_url) == (2, "")
