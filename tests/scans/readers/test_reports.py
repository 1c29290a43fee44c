import pytest

from tests.scans.readers.reading import document, read, refusal
from tests.scans.readers.report_samples import REPORTS, sarif
from tests.scans.readers.sbom_samples import PURL, bom


def at(line, snippet=None, **more):
    region = {"startLine": line, "snippet": snippet and {"text": snippet}}
    location = {"physicalLocation": {"artifactLocation": {"uri": "src/a%20b.py"}, "region": region}}
    return {"ruleId": "R1", "message": {"text": f"At line {line}"}, "locations": [location], **more}


def fingerprints(*results):
    return [found.fingerprint for found in document(sarif(*results)).results]


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_gives_the_vulnerability_and_its_package(name):
    (found,) = document(REPORTS[name]).results
    assert "CVE-2027-1" in found.ids
    assert (found.component.name, found.component.version, found.severity) == ("deep", "1.1.0", "high")
    assert (read(REPORTS[name]).kind, document(REPORTS[name]).entries) == ("report", 1)


@pytest.mark.parametrize("name", ["trivy.json", "grype.json", "osv.json", "trivy.sarif", "grype.sarif"])
def test_a_report_gives_the_fix(name):
    assert document(REPORTS[name]).results[0].fixed_version == "1.2.0"


@pytest.mark.parametrize(
    "content",
    [
        {"SchemaVersion": 2, "ArtifactName": "."},
        "null",
        {"matches": [], "source": {}},
        {"results": []},
        sarif(),
    ],
)
def test_a_report_with_no_results_is_a_real_result(content):
    assert document(content, "trivy.json").results == []


def test_trivys_misconfigurations_and_secrets_are_results_without_the_secret():
    target = {
        "Target": "Dockerfile",
        "Misconfigurations": [{"ID": "DS1", "Status": "FAIL"}, {"ID": "DS2", "Status": "PASS"}],
        "Secrets": [{"RuleID": "key", "Severity": "CRITICAL", "Match": "hunter2"}],
    }
    results = document({"SchemaVersion": 2, "Results": [target]}).results
    assert [(found.ids, found.suppressed) for found in results] == [
        (("DS1",), False),
        (("DS2",), True),
        (("key",), False),
    ]
    assert "hunter2" not in repr(results)


def test_cyclonedx_is_sbom_report_and_vex_at_once():
    states = ["not_affected", "false_positive", "resolved", "in_triage", "exploitable"]
    entries = [{"id": state, "analysis": {"state": state}, "affects": [{"ref": PURL}]} for state in states]
    report = document(bom(PURL, vulnerabilities=entries))
    assert [each.purl for each in report.components] == [PURL]
    assert [found.suppressed for found in report.results] == [True, True, True, False, False]
    assert {found.severity for found in report.results} == {"unknown"}


@pytest.mark.parametrize("more", [{}, {"snippet": "eval(x)"}, {"partialFingerprints": {"hash/v1": "ab"}}])
def test_a_sarif_result_that_moves_a_line_is_the_same(more):
    assert fingerprints(at(10, **more)) == fingerprints(at(11, **more))


def test_two_results_of_one_rule_in_one_file_stay_two_in_any_order():
    first, second = fingerprints(at(10), at(20))
    assert first != second
    assert fingerprints(at(21), at(11)) == [second, first]


def test_fixing_one_result_leaves_the_identity_of_the_other():
    placeholder = {"fingerprints": {"matchBasedId/v1": "requires login"}}
    both = fingerprints(at(10, "eval(x)", **placeholder), at(20, "eval(y)", **placeholder))
    assert fingerprints(at(19, "  eval(y)\n", **placeholder)) == both[1:]


def test_a_sarif_result_keeps_its_place():
    (found,) = document(sarif(at(10))).results
    assert (found.ids, found.file, found.line, found.component) == (("R1",), "src/a b.py", 10, None)


@pytest.mark.parametrize(
    ("result", "rule", "severity"),
    [
        ({}, {}, "medium"),
        ({}, {"defaultConfiguration": {"level": "error"}}, "high"),
        ({"level": "note"}, {"defaultConfiguration": {"level": "error"}}, "low"),
        ({"level": "note"}, {"properties": {"security-severity": "9.8"}}, "critical"),
    ],
)
def test_sarif_inherits_the_level_and_a_score_outranks_it(result, rule, severity):
    content = sarif({"ruleIndex": 0, **result}, rules=[{"id": "R1", **rule}])
    assert document(content).results[0].severity == severity


def test_a_suppressed_result_counts_as_an_entry():
    suppressions = [[{"kind": "inSource"}], [{"status": "rejected"}], [{"status": "underReview"}]]
    report = document(sarif(*(at(1, suppressions=each) for each in suppressions)))
    assert (report.entries, [found.suppressed for found in report.results]) == (3, [True, False, False])


@pytest.mark.parametrize("run", [{"results": None}, {"invocations": [{"executionSuccessful": False}]}])
def test_a_tool_that_failed_and_found_nothing_is_not_clean(run):
    assert "lint did not finish" in refusal(sarif(**run))


def test_a_tool_that_failed_midway_keeps_its_results_with_a_gap():
    report = document(sarif(at(1), invocations=[{"executionSuccessful": False}]))
    assert (len(report.results), len(report.gaps)) == (1, 1)


def test_a_file_that_the_tool_could_not_parse_is_a_gap():
    notices = [{**at(1), "level": "error", "message": {"text": "syntax error"}}, {"level": "warning"}]
    invocation = {"executionSuccessful": True, "toolConfigurationNotifications": notices}
    (gap,) = document(sarif(invocations=[invocation])).gaps
    assert gap.say().endswith("src/a b.py: syntax error")
