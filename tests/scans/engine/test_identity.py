import json

import pytest

from scans.models import Triage
from tests.advisories import advisory, load, load_kev
from tests.scans.builders import sbom, scan
from tests.scans.engine.reports import at_line, sarif, trivy
from tests.scans.engine.steps import OLD, events, rescan, states


def dismiss(finding):
    Triage.objects.create(
        target=finding.target, ids=finding.ids, package_key=finding.package_key, verdict="not_affected"
    )


def test_a_finding_covers_every_version_and_alias_at_the_highest_severity(target):
    load(advisory("PYSEC-1", "flask", fixed="2.0", severity="CRITICAL", aliases=["GHSA-1"]))
    run = scan(target, sbom(OLD, "pkg:pypi/flask@1.1"))
    finding = target.findings.get()
    assert (set(finding.ids), finding.versions) == ({"GHSA-1", "PYSEC-1"}, ["1.0", "1.1"])
    assert (finding.severity, finding.fixed_version, finding.affected_range) == ("critical", "2.0", "<2.0")
    assert (run.critical_count, run.high_count, events(run)) == (1, 0, ["new"])


def test_a_finding_keeps_its_triage_when_its_cve_replaces_its_ghsa(target):
    scan(target, sbom(OLD))
    dismiss(target.findings.get())
    load(
        advisory("GHSA-1", "flask", withdrawn="2026-01-01T00:00:00Z"),
        advisory("CVE-2026-0001", "flask", aliases=["GHSA-1"]),
    )
    assert events(rescan(target)) == []
    assert target.findings.values_list("state", "verdict").get() == ("open", "not_affected")


def test_a_new_alias_merges_two_findings_with_their_triage_history_and_announcements(target):
    load(advisory("PYSEC-1", "flask", severity="LOW"))
    scan(target, sbom(OLD))
    first, second = target.findings.order_by("pk")
    dismiss(second)
    target.findings.filter(pk=second.pk).update(announced_severity="critical", announced_exploited=True)
    load(advisory("PYSEC-1", "flask", severity="LOW", aliases=["GHSA-1"]))
    assert events(rescan(target)) == []
    merged = target.findings.get()
    assert (merged.pk, merged.verdict, merged.events.count()) == (first.pk, "not_affected", 2)
    assert (merged.announced_severity, merged.announced_exploited) == ("critical", True)


def test_one_advisory_in_two_packages_is_two_findings(target):
    scan(target, trivy("CVE-2026-0001", ("CVE-2026-0001", {"PkgName": "click"})))
    assert states(target) == ["open", "open"]


def test_reports_that_differ_only_in_a_description_bring_nothing_new(target):
    scan(target, trivy(("CVE-2026-0001", {"Title": "Before"})))
    assert events(scan(target, trivy(("CVE-2026-0001", {"Title": "After"})))) == []
    assert target.findings.get().summary == "After"


def test_a_result_that_moves_down_a_line_is_the_same_finding(target):
    scan(target, sarif(at_line(10, "eval(x)")))
    assert events(scan(target, sarif(at_line(11, "eval(x)")))) == []
    assert target.findings.values_list("package", "line").get() == ("app.py", 11)


@pytest.mark.parametrize("snippets", [("eval(x)", "eval(y)"), ("eval(x)", "eval(x)"), (None, None)])
def test_two_results_of_one_rule_in_one_file_stay_two(target, snippets):
    scan(target, sarif(at_line(10, snippets[0]), at_line(20, snippets[1])))
    assert events(scan(target, sarif(at_line(12, snippets[0]), at_line(22, snippets[1])))) == []
    assert states(target) == ["open", "open"]


def test_three_spellings_of_a_scoped_package_are_one(target):
    load(advisory("GHSA-2", "@a/b", ecosystem="npm"))
    run = scan(target, sbom("pkg:npm/@a%2Fb@1.0.0", "pkg:npm/%40a/b@1.0.0", "pkg:npm/@a/b@1.0.0"))
    assert (run.checked, target.findings.get().package) == (1, "@a/b")


@pytest.mark.parametrize(("ours", "theirs"), [("oslo.utils", "oslo-utils"), ("oslo-utils", "oslo.utils")])
def test_dots_and_hyphens_in_python_names_match(target, ours, theirs):
    load(advisory("GHSA-2", theirs))
    assert scan(target, sbom(f"pkg:pypi/{ours}@1.0")).high_count == 1


def test_a_vector_is_scored_and_no_rating_is_unknown(target):
    vector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"
    load(advisory("GHSA-1", "flask", severity=vector), advisory("GHSA-2", "flask", severity=None))
    run = scan(target, sbom(OLD))
    assert (run.critical_count, run.unknown_count, run.low_count) == (1, 1, 0)


@pytest.mark.parametrize("link", ["aliases", "upstream"])
def test_a_finding_is_exploited_through_an_alias_or_upstream(target, link):
    load(advisory("GHSA-1", "flask", **{link: ["CVE-2026-0001"]}))
    load_kev("CVE-2026-0001")
    scan(target, sbom(OLD))
    assert target.findings.get().exploited


def test_a_notice_is_kept_apart_from_the_counts(target):
    record = advisory("RUSTSEC-1", "old", ecosystem="crates.io", severity=None)
    record["affected"][0]["database_specific"] = {"informational": "unmaintained"}
    load(record)
    assert scan(target, sbom("pkg:cargo/old@1.0.0")).unknown_count == 0
    assert target.findings.get().notice


def test_a_nested_component_behind_a_byte_order_mark_is_found(target):
    product = {"type": "application", "name": "router", "components": json.loads(sbom(OLD))["components"]}
    document = json.loads(sbom()) | {"metadata": {"component": product}}
    assert scan(target, json.dumps(document).encode("utf-8-sig")).high_count == 1


def test_a_cyclonedx_file_is_both_a_list_and_a_report(target):
    click = {"type": "library", "name": "click", "bom-ref": "c", "purl": "pkg:pypi/click@8.0"}
    flaw = {"id": "CVE-2026-0009", "ratings": [{"severity": "low"}], "affects": [{"ref": "c"}]}
    run = scan(target, json.dumps(json.loads(sbom(OLD, click)) | {"vulnerabilities": [flaw]}).encode())
    assert (run.checked, run.high_count, run.low_count) == (2, 1, 1)
