import pytest

from scans.models.runs import Run
from tests.advisories import advisory, load
from tests.clients import api_as, browser_as, errors
from tests.scans.builders import run_all, sbom, scan
from tests.scans.surfaces.documents import FIXED, OLD, body, file, watch


def post(member, target, **data):
    return api_as(member).post(f"/api/v1/targets/{target.uid}/scans/", data, format="multipart")


def result(member, target):
    return api_as(member).get(f"/api/v1/targets/{target.uid}/").json()["result"]


def test_a_member_uploads_then_rescans_and_sees_the_newest_first(target, engineer):
    assert post(engineer, target, file=file(b"\xef\xbb\xbf" + sbom(OLD))).status_code == 201
    run_all()
    assert post(engineer, target).status_code == 201
    run_all()
    runs = api_as(engineer).get(f"/api/v1/targets/{target.uid}/scans/").json()["results"]
    assert [(run["trigger"], run["status"], run["checked"]) for run in runs] == [
        ("manual", "done", 1),
        ("upload", "done", 1),
    ]
    assert (runs[0]["requested_by"], runs[0]["open_findings"]["high"]) == ("engineer@example.com", 1)


@pytest.mark.parametrize(
    "data", [{"bom": file(sbom(OLD))}, {"file": file(b"")}, {"file": ""}, {"file": "bom.json"}]
)
def test_a_botched_upload_is_not_taken_for_a_rescan(target, engineer, data):
    assert list(errors(post(engineer, target, **data))) == ["file"]
    assert not Run.objects.exists()


def test_past_the_cap_a_person_gets_429(target, engineer, settings):
    settings.MAX_WAITING_SCANS = 1
    assert [post(engineer, target, file=file(sbom(purl))).status_code for purl in (OLD, FIXED)] == [201, 429]


def test_an_auditor_cannot_start_a_scan(target, auditor):
    assert post(auditor, target, file=file(sbom(OLD))).status_code == 403
    assert browser_as(auditor).get(f"/admin/scans/target/{target.pk}/upload-file/").status_code == 403


def test_uploading_and_rescanning_in_the_admin_lead_to_the_run(target, engineer):
    browser = browser_as(engineer)
    for button, data in (("upload-file", {"file": file(sbom(OLD))}), ("scan-now", {})):
        response = browser.post(
            f"/admin/scans/target/{target.pk}/{button}/", {"confirmed": 1, **data}, follow=True
        )
        assert b"has not finished" in response.content
        run_all()
    assert [run.status for run in target.runs.all()] == ["done", "done"]


def test_an_upload_comes_back_byte_for_byte_as_an_attachment(target, auditor):
    page = b"<script>alert(1)</script>"
    response = api_as(auditor).get(f"/api/v1/runs/{scan(target, page, 'page.html').uid}/upload/")
    assert (body(response), response["Content-Type"]) == (page, "application/octet-stream")
    assert response["Content-Disposition"] == 'attachment; filename="page.html"'


def test_only_a_complete_scan_with_nothing_open_is_clean(target, admin):
    assert result(admin, target) == "never_scanned"
    for data, expected in [
        (sbom(OLD), "findings"),
        (sbom(FIXED), "clean"),
        (b"broken", "failed"),
        (sbom(FIXED, "pkg:yocto/busybox@1.36"), "partial"),
    ]:
        scan(target, data)
        assert result(admin, target) == expected


def test_the_watch_does_not_hide_that_the_last_upload_was_unreadable(target, admin):
    scan(target, sbom(FIXED))
    scan(target, b"broken")
    load(advisory("GHSA-1111-2222-3333", "left-pad", ecosystem="npm", fixed="99.0.0"))
    watch()
    assert (target.runs.last().trigger, result(admin, target)) == ("advisory", "failed")


def test_the_watch_mends_a_scan_that_failed_for_want_of_advisories(target, admin):
    scan(target, sbom("pkg:pypi/flask@3.0.0"))
    assert result(admin, target) == "failed"
    load(advisory("PYSEC-2026-1", "flask", fixed="2.0.0"))
    watch()
    assert result(admin, target) == "clean"
