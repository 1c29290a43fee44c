from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from alerts.models import Notification
from scans.models.triage import Triage
from scans.recipients import set_recipients
from scans.triage.deciding import decide
from tests.advisories import advisory, load, load_kev
from tests.clients import api_as, browser_as, errors
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import FIXED, LESS_OLD, MEDIUM, OLD, counts, watch

ACCEPT = {"verdict": "accepted", "reason": "Behind the firewall"}


def test_triage_survives_another_version_a_fix_and_a_return(target, finding, engineer):
    decide([finding], by=engineer.user, **ACCEPT)
    for purl in (LESS_OLD, FIXED, OLD):
        scan(target, sbom(purl))
        assert not counts(target)


def test_triage_survives_a_new_name_for_the_vulnerability(target, finding, engineer):
    decide([finding], by=engineer.user, **ACCEPT)
    load(
        advisory("GHSA-aaaa-bbbb-cccc", "left-pad", ecosystem="npm", withdrawn="2026-06-01T00:00:00Z"),
        advisory("CVE-2026-1000", "left-pad", ecosystem="npm"),
    )
    watch()
    assert target.findings.values_list("state", "verdict").get() == ("open", "accepted")


def test_expired_triage_counts_at_once_and_the_tick_queues_one_run(target, finding, engineer):
    decide([finding], by=engineer.user, expires_at=timezone.now() + timedelta(days=1), **ACCEPT)
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert (
            api_as(engineer).get("/api/v1/findings/?attention=high").json()["results"][0]["verdict"] is None
        )
        watch()
        watch()
    assert target.runs.count() == 2


def test_exploitation_ends_triage_unless_it_was_known(target, finding, engineer):
    decide([finding], by=engineer.user, **ACCEPT)
    load_kev("CVE-2026-1000")
    watch()
    assert counts(target)
    decide([finding], by=engineer.user, **ACCEPT)
    scan(target, sbom(LESS_OLD))
    assert not counts(target)


def test_a_finding_raised_while_triaged_is_announced_only_once_that_is_cleared(target, engineer):
    set_recipients(target, [{"participant": engineer.user.email}], by=None)
    scan(target, sbom(MEDIUM))
    decide(target.findings.all(), by=engineer.user, **ACCEPT)
    load(advisory("GHSA-dddd-eeee-ffff", "right-pad", ecosystem="npm", severity="CRITICAL"))
    watch()
    alerts = Notification.objects.filter(kind="scan_alert")
    assert alerts.count() == 0
    decide(target.findings.all(), by=engineer.user, verdict="", reason="")
    watch()
    assert alerts.count() == 1


def test_clearing_triage_adds_to_the_history_and_queues_one_run(target, finding, engineer):
    api, url = api_as(engineer), f"/api/v1/findings/{finding.uid}/triage/"
    assert api.post(url, ACCEPT).json()["verdict"] == "accepted"
    assert api.post(url, {"verdict": None}).json()["verdict"] is None
    history = [(entry["verdict"], entry["by"]) for entry in api.get(url).json()["results"]]
    assert history == [("", "engineer@example.com"), ("accepted", "engineer@example.com")]
    watch()
    watch()
    assert target.runs.count() == 2


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"reason": " "}, "reason"),
        ({"expires_at": "2020-01-01T00:00Z"}, "expires_at"),
        ({"verdict": "x"}, "verdict"),
    ],
)
def test_a_bad_decision_names_its_field(finding, engineer, given, field):
    response = api_as(engineer).post(f"/api/v1/findings/{finding.uid}/triage/", ACCEPT | given)
    assert list(errors(response)) == [field]


def test_bulk_triage_takes_all_or_none(target, finding, engineer):
    hidden = TargetFactory()
    scan(hidden, sbom(OLD))
    api, url = api_as(engineer), "/api/v1/findings/triage/"
    refused = api.post(url, ACCEPT | {"findings": [finding.uid, hidden.findings.get().uid]})
    assert (list(errors(refused)), counts(target)) == (["findings"], True)
    assert api.post(url, ACCEPT | {"findings": [finding.uid]}).json() == {"triaged": 1}
    assert (counts(target), counts(hidden)) == (False, True)


def test_an_auditor_cannot_triage(finding, auditor):
    api = api_as(auditor)
    assert api.post(f"/api/v1/findings/{finding.uid}/triage/", ACCEPT).status_code == 403
    assert api.post("/api/v1/findings/triage/", ACCEPT | {"findings": [finding.uid]}).status_code == 403
    selection = {"action": "triage_selected", "_selected_action": finding.pk, "confirmed": 1}
    browser_as(auditor).post("/admin/scans/finding/", selection | ACCEPT)
    assert not Triage.objects.exists()


def test_the_admin_triages_a_selection_and_clears_one(target, engineer):
    scan(target, sbom(OLD, MEDIUM))
    browser, findings = browser_as(engineer), list(target.findings.all())
    selection = {"action": "triage_selected", "_selected_action": [finding.pk for finding in findings]}
    assert b"2 findings are selected" in browser.post("/admin/scans/finding/", selection).content
    browser.post("/admin/scans/finding/", selection | ACCEPT | {"confirmed": 1, "expires_at": "2999-01-01"})
    assert not counts(target)
    cleared = {"verdict": "lift", "confirmed": 1}
    page = browser.post(f"/admin/scans/finding/{findings[0].pk}/triage/", cleared, follow=True).content
    assert counts(target)
    assert b"Triage cleared" in page
    assert b"Behind the firewall" in page
