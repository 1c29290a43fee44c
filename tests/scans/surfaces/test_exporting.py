import io
import json

from scans.triage.deciding import decide
from scans.triage.importing import import_vex
from tests.clients import api_as, browser_as
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import FIXED, LESS_OLD, MEDIUM, OLD, apply, body, claim, counts


def exported(member, target):
    return body(api_as(member).get(f"/api/v1/targets/{target.uid}/vex/"))


def said(document):
    return [
        (each["status"], *(part["@id"] for part in each["products"][0].get("subcomponents", ())))
        for each in json.loads(document)["statements"]
    ]


def test_openvex_speaks_of_each_version(target, engineer):
    scan(target, sbom(OLD, LESS_OLD, MEDIUM))
    apply(target, claim(OLD))
    decide(target.findings.filter(package="right-pad"), verdict="accepted", reason="Minor", by=engineer.user)
    expected = [("not_affected", OLD), ("under_investigation", LESS_OLD), ("affected", MEDIUM)]
    document = exported(engineer, target)
    assert said(document) == expected
    import_vex(target, name="vex.json", stream=io.BytesIO(document), by=None)
    assert target.findings.get(package="right-pad").verdict == "accepted"


def test_an_old_export_restores_triage_but_its_fixed_silences_nothing(target, finding, engineer):
    apply(target, claim(OLD))
    triaged = exported(engineer, target)
    decide([finding], verdict="", reason="", by=engineer.user)
    scan(target, sbom(FIXED))
    fixed = exported(engineer, target)
    assert said(fixed) == [("fixed",)]
    scan(target, sbom(OLD))
    for document, counting in ((fixed, True), (triaged, False)):
        import_vex(target, name="vex.json", stream=io.BytesIO(document), by=None)
        assert counts(target) == counting


def test_a_component_list_scans_to_the_same_result(target, auditor):
    first = scan(target, sbom(OLD, "pkg:npm/%40scope/tool@1.0.0", {"name": "bootloader"}))
    again = scan(target, body(api_as(auditor).get(f"/api/v1/runs/{first.uid}/components/")))
    assert (again.checked, again.unchecked, again.high_count, again.events.count()) == (2, 1, 1, 0)


def test_nothing_to_export_is_said_and_not_shown_as_an_empty_file(target, auditor):
    run = scan(target, b"broken")
    assert api_as(auditor).get(f"/api/v1/runs/{run.uid}/components/").status_code == 400
    page = browser_as(auditor).get(f"/admin/scans/target/{target.pk}/export-vex/", follow=True)
    assert b"has no findings" in page.content
