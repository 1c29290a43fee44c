import pytest

from scans.problems import Refusal
from scans.readers.purls import from_purl
from scans.readers.vex import read_vex
from tests.scans.readers.reading import encoded
from tests.scans.readers.report_samples import REPORTS
from tests.scans.readers.sbom_samples import PURL, bom

IMAGE = "pkg:oci/app@1.0"


def statements(content):
    return read_vex("vex.json", encoded(content))


def openvex(*claims):
    head = {
        "@context": "https://openvex.dev/ns/v0.2.0",
        "author": "PSIRT",
        "timestamp": "2027-01-02T00:00:00Z",
    }
    usual = {"vulnerability": {"name": "CVE-2027-1"}, "products": [{"@id": PURL}], "status": "not_affected"}
    return head | {"statements": [usual | claim for claim in claims]}


def cyclonedx(*affects, state="not_affected", **more):
    return bom(
        vulnerabilities=[{"id": "CVE-2027-1", "analysis": {"state": state}, "affects": affects}], **more
    )


def test_there_is_one_statement_per_product():
    claim = {
        "vulnerability": "CVE-2027-1",
        "products": [PURL, "pkg:npm/b"],
        "justification": "component_not_present",
    }
    first, second = statements(openvex(claim))
    assert (first.id, first.product, first.components) == ("CVE-2027-1", PURL, (from_purl(PURL),))
    assert (first.reason, first.author) == ("component_not_present", "PSIRT")
    assert second.components[0].version == ""


@pytest.mark.parametrize(
    "claim",
    [
        {"products": [IMAGE], "subcomponents": [PURL]},
        {"products": [{"identifiers": {"purl": IMAGE}, "subcomponents": [{"@id": PURL}]}]},
    ],
)
def test_subcomponents_are_the_packages_meant(claim):
    (statement,) = statements(openvex(claim))
    assert (statement.subject, statement.components) == (from_purl(IMAGE), (from_purl(PURL),))


def test_the_latest_statement_comes_last():
    later = {"status": "fixed", "timestamp": "2027-01-01T20:00:00.123456789-06:00"}
    earlier = {"status": "affected", "timestamp": "2027-01-02T07:00:00+08:00"}
    assert [each.status for each in statements(openvex(later, {}, earlier))] == [
        "affected",
        "not_affected",
        "fixed",
    ]


@pytest.mark.parametrize(
    ("state", "status"),
    [
        ("false_positive", "not_affected"),
        ("resolved", "fixed"),
        ("exploitable", "affected"),
        (None, "under_investigation"),
    ],
)
def test_a_cyclonedx_state_becomes_a_status(state, status):
    (statement,) = statements(cyclonedx({"ref": f"urn:cdx:0/1#{PURL}"}, state=state))
    assert (statement.status, statement.components) == (status, (from_purl(PURL),))


def test_cyclonedx_xml_resolves_its_references():
    content = REPORTS["report.cdx.xml"].replace(
        "<affects>", "<analysis><state>resolved</state></analysis><affects>"
    )
    (statement,) = statements(content)
    assert (statement.status, statement.product, statement.components) == ("fixed", "a", (from_purl(PURL),))


def test_a_statement_about_the_subject_covers_the_whole_product():
    (statement,) = statements(
        cyclonedx({"ref": "app"}, metadata={"component": {"bom-ref": "app", "name": "App"}})
    )
    assert (statement.subject.name, statement.components) == ("App", ())


def test_only_the_versions_that_are_cleared_are_meant():
    versions = [{"version": "1.1.0", "status": "unaffected"}, {"version": "1.0.0", "status": "affected"}]
    (statement,) = statements(cyclonedx({"ref": "pkg:npm/deep", "versions": versions}))
    assert statement.components == (from_purl(PURL),)


@pytest.mark.parametrize(
    "affected", [{"ref": "pkg:npm/deep", "versions": [{"range": "vers:npm/<1"}]}, {"ref": "x"}]
)
def test_a_range_or_an_unknown_reference_is_not_widened(affected):
    (statement,) = statements(cyclonedx(affected))
    assert [each.type for each in statement.components] == [""]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (openvex({"status": "fine"}), r"statements\[0\].status"),
        (openvex({"timestamp": "yesterday"}), "yesterday is not an ISO 8601 time"),
        (cyclonedx(state="fine"), "fine is not a state"),
        (REPORTS["trivy.json"], "not an OpenVEX or CycloneDX VEX"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=f"vex.json: .*{cause}"):
        statements(content)
