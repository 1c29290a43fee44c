from datetime import timedelta

import pytest
from django.utils import timezone

from alerts import raising
from alerts.announcing import announce
from scans.models.findings import Finding
from scans.recipients import set_recipients
from tests.advisories import advisory, load, load_kev
from tests.alerts.ledger import deliver
from tests.alerts.scanning import packages, reasons, rows, ship, told, watch
from tests.factories import TargetFactory
from tests.scans.builders import scan, upload
from tests.smtp import text_of


def test_a_first_scan_mails_the_counts_the_worst_findings_and_a_link(target, smtp):
    run = ship(target, "high", "critical", "medium")
    deliver()
    (mail,) = smtp.messages
    assert mail["Subject"] == "[Router] New findings in Firmware: critical 1, high 1"
    text = text_of(mail)
    assert text.index("CVE-2026-0002 | critical | Critical | 3.0 | New") < text.index("CVE-2026-0001 | high")
    assert f"http://testserver{run.admin_url}" in text
    assert "CVE-2026-0003" not in text
    assert "case/add" not in text
    assert rows()[0].facts["first_scan"]


def test_only_the_five_worst_are_named(target):
    load(*(advisory(f"CVE-2026-100{number}", "many") for number in range(7)))
    ship(target, "many", "critical")
    facts = rows()[0].facts
    assert (len(facts["worst"]), facts["worst"][0]["package"], facts["new_high_count"]) == (5, "critical", 7)


def test_a_later_scan_tells_only_what_is_new_and_names_the_previous_run(target):
    ship(target, "critical")
    previous = ship(target, "critical")
    ship(target, "critical", "high")
    ship(target, "critical", "high")
    _, second = rows()
    facts = [
        second.facts[name] for name in ("first_scan", "previous_run", "new_critical_count", "new_high_count")
    ]
    assert facts == [False, str(previous.uid), 0, 1]


def test_nothing_to_tell_leaves_no_row(target):
    ship(target, "medium")
    assert scan(target, b"not an SBOM").status == "failed"
    assert rows() == []


def test_a_returned_finding_is_announced_again(target):
    for version in ("1.0", "2.0", "1.0"):
        ship(target, f"high@{version}")
    assert reasons() == [["new"], ["returned"]]


def test_an_unrated_finding_that_becomes_critical_is_mailed_once_as_raised(target):
    load(advisory("CVE-2026-0009", "unrated", severity=None))
    ship(target, "unrated")
    load(advisory("CVE-2026-0009", "unrated", severity="CRITICAL"))
    watch()
    ship(target, "unrated")
    assert reasons() == [["raised"]]


def test_a_severity_that_flaps_is_announced_once(target):
    ship(target, "critical")
    for severity in ("HIGH", "CRITICAL"):
        load(advisory("CVE-2026-0002", "critical", fixed="3.0", severity=severity))
        watch()
    assert reasons() == [["new"]]


def test_a_medium_finding_that_enters_kev_is_mailed_once_with_a_link_to_the_case_form(target, smtp):
    ship(target, "medium")
    load_kev("CVE-2026-0003")
    watch()
    ship(target, "medium")
    deliver()
    assert reasons() == [["exploited"]]
    assert f"/admin/alerts/case/add/?run={rows()[0].run_id}" in text_of(smtp.messages[0])


def test_an_advisory_that_gains_an_alias_sends_no_second_mail(target):
    load(advisory("GHSA-aaaa-bbbb-cccc", "aliased"))
    ship(target, "aliased")
    load(advisory("CVE-2026-0010", "aliased", aliases=["GHSA-aaaa-bbbb-cccc"]))
    ship(target, "aliased")
    assert reasons() == [["new"]]


def test_a_changed_description_is_no_news(target):
    ship(target, "high")
    load(advisory("CVE-2026-0001", "high", fixed="2.0", summary="Reworded"))
    watch()
    assert reasons() == [["new"]]


def test_an_advisory_that_goes_and_comes_back_is_mailed_once(target):
    ship(target, "high")
    for change in ({"withdrawn": "2026-06-01T00:00:00Z"}, {}):
        load(advisory("CVE-2026-0001", "high", fixed="2.0", **change))
        ship(target, "high")
    assert reasons() == [["new"]]


def test_only_the_scanned_targets_recipients_hear(target, project):
    other = TargetFactory(project=project)
    set_recipients(other, [{"participant": "manager@example.com"}], by=None)
    ship(other, "high@2.0")
    ship(target, "high")
    assert [(row.recipient_email, row.facts["target"]) for row in rows()] == [
        ("engineer@example.com", "Firmware")
    ]


def test_two_uploads_in_a_row_send_one_mail_per_finding(target):
    upload(target, packages("high"))
    ship(target, "high", "critical")
    assert [[finding["package"] for finding in row.facts["worst"]] for row in rows()] == [
        ["high"],
        ["critical"],
    ]


@pytest.mark.parametrize(("field", "value"), [("overtaken", True), ("status", "failed")])
def test_an_overtaken_or_failed_run_announces_nothing(target, field, value):
    run = ship(target, "medium")
    Finding.objects.update(severity="high")
    setattr(run, field, value)
    announce(run)
    assert rows() == []


def test_a_notice_never_alerts(target):
    run = ship(target, "medium")
    Finding.objects.update(severity="high", notice=True)
    announce(run)
    assert rows() == []


@pytest.mark.parametrize(("days_left", "mails"), [(1, 0), (-1, 1)])
def test_triage_silences_a_finding_until_it_expires(target, days_left, mails):
    run = ship(target, "medium")
    expiry = timezone.now() + timedelta(days=days_left)
    Finding.objects.update(severity="high", verdict="accepted", verdict_expires_at=expiry)
    announce(run)
    assert len(rows()) == mails


def test_findings_and_their_alerts_commit_together(target, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(raising, "remember", lambda *args, **kwargs: 1 / 0)
        assert ship(target, "high").status == "failed"
    assert (Finding.objects.count(), told()) == (0, [])
    ship(target, "high")
    assert told() == ["engineer"]


def test_a_scan_with_no_news_costs_one_query(target, django_assert_num_queries):
    run = ship(target, "high", "medium")
    with django_assert_num_queries(1):
        announce(run)
