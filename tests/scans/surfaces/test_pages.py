import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scans.queueing import queue_run
from scans.targets import save_target
from tests.advisories import advisory, load, load_kev
from tests.clients import api_as, browser_as
from tests.factories import MembershipFactory, TargetFactory
from tests.scans.builders import run_all, sbom, scan
from tests.scans.surfaces.documents import FIXED, MEDIUM, OLD, apply, body, claim

LISTS = [
    *(f"/admin/scans/{model}/" for model in ("target", "run", "finding")),
    *(f"/api/v1/{name}/" for name in ("targets", "runs", "findings")),
    "/admin/scans/finding/search/?q=left-pad",
    "/api/v1/search/?q=CVE-2026-1000",
]


def shown(member, query=""):
    rows = browser_as(member).get(f"/admin/scans/finding/?{query}").context["cl"].result_list
    return [finding.package for finding in rows]


def test_each_list_makes_a_fixed_number_of_queries(target, manager):
    browser, totals = browser_as(manager), []
    for more in (1, 3):
        for each in TargetFactory.create_batch(more, project=target.project):
            save_target(each, by=None, tags=[each.key], recipients=[{"participant": manager.user.email}])
            scan(each, sbom(OLD))
            scan(each, sbom(OLD, MEDIUM))
        browser.get(LISTS[0])
        with CaptureQueriesContext(connection) as queries:
            assert {browser.get(url).status_code for url in LISTS} == {200}
        totals.append(len(queries))
    assert totals[0] == totals[1]


@pytest.mark.parametrize("who", ["outsider", "bystander"])
def test_nothing_of_another_tenant_or_project_can_be_reached(target, finding, outsider, who):
    browser = browser_as(outsider if who == "outsider" else MembershipFactory())
    run = target.last_run
    for url in LISTS:
        assert b"irmware" not in browser.get(url).content
    urls = [
        *(row.admin_url for row in (target, run, finding)),
        f"/admin/scans/run/{run.pk}/download-upload/",
        *(f"/api/v1/targets/{target.uid}/{tail}" for tail in ("", "scans/", "vex/")),
        *(f"/api/v1/runs/{run.uid}/{tail}" for tail in ("", "upload/", "components/", "fixes/")),
        f"/api/v1/findings/{finding.uid}/triage/",
        f"/api/v1/event/token/{run.uid}",
    ]
    assert {browser.get(url).status_code for url in urls} == {404}


def test_findings_come_worst_first_and_filter_alike_in_the_admin_and_the_api(target, auditor):
    load_kev("CVE-2026-2000")
    scan(target, sbom(OLD, MEDIUM))
    assert shown(auditor) == ["right-pad", "left-pad"]
    apply(target, claim(OLD))
    for query, expected in {
        "": ["right-pad", "left-pad"],
        "attention=high": [],
        "attention=exploited": ["right-pad"],
        "triage=not_affected": ["left-pad"],
        "triage=untriaged": ["right-pad"],
        "severity=high": ["left-pad"],
        "state=fixed": [],
    }.items():
        found = api_as(auditor).get(f"/api/v1/findings/?{query}").json()["results"]
        assert [row["package"] for row in found] == shown(auditor, query) == expected


def test_notices_are_listed_apart(target, auditor):
    notice = advisory("RUSTSEC-2026-1", "dusty", ecosystem="crates.io", severity=None)
    notice["affected"][0]["database_specific"] = {"informational": "unmaintained"}
    load(notice)
    scan(target, sbom(OLD, "pkg:cargo/dusty@1.0.0"))
    assert (shown(auditor), shown(auditor, "state=notices")) == (["left-pad"], ["dusty"])


def test_a_runs_page_shows_what_changed_and_what_was_not_checked(target, finding, auditor):
    run = scan(target, sbom(FIXED, MEDIUM, {"name": "<b>bootloader"}))
    response = browser_as(auditor).get(run.admin_url)
    changes = {
        each["kind"]: [row.package for row in each["findings"]] for each in response.context["changes"]
    }
    assert (changes["new"], changes["fixed"]) == (["right-pad"], ["left-pad"])
    assert b"2 of 3 checked" in response.content
    assert b"&lt;b&gt;bootloader: It has no purl" in response.content
    assert shown(auditor, f"state=all&notice=0&events__run={run.pk}&events__kind=fixed") == ["left-pad"]
    fixed = api_as(auditor).get(f"/api/v1/findings/?run={run.uid}&change=fixed").json()["results"]
    assert [row["package"] for row in fixed] == ["left-pad"]


def test_a_failed_runs_page_opens_on_the_error(target, auditor):
    run = scan(target, b"broken", "notes.txt")
    page = browser_as(auditor).get(run.admin_url).content.decode()
    assert page.index("The scan failed") < page.index("notes.txt") < page.index("Trigger")


def test_a_finding_shows_the_range_and_the_fixed_version(finding, auditor):
    response = browser_as(auditor).get(finding.admin_url)
    assert finding.affected_range.replace("<", "&lt;").replace(">", "&gt;") in response.content.decode()
    assert b"<dd>3.0.0</dd>" in response.content


def test_a_reader_sees_a_targets_recipients_and_tags(target, auditor):
    save_target(target, by=None, tags=["web"], recipients=[{"party_role": "vulnerability-contact"}])
    page = browser_as(auditor).get(target.admin_url).content
    assert b"Vulnerability contact" in page
    assert b">web<" in page


def test_a_proposed_patch_is_shown_and_downloads(target, auditor):
    load(advisory("PYSEC-2026-1", "flask", fixed="2.0.0"))
    scan(target, b"flask==1.0.0\n", "requirements.txt")
    run = queue_run(target, trigger="manual", mode="fix")
    run_all()
    assert b"A patch that fixes 1 finding" in browser_as(auditor).get(run.admin_url).content
    api = api_as(auditor)
    assert api.get(f"/api/v1/runs/{run.uid}/fixes/").json()["results"][0]["upgrade"] == "2.0.0"
    assert b"+flask==2.0.0" in body(api.get(f"/api/v1/runs/{run.uid}/patch/"))
