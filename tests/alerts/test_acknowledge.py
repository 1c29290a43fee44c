import re

import pytest
from django.test import Client

from alerts.models.alerts import Acknowledgement
from tests.advisories import load_kev
from tests.alerts.ledger import deliver, later, owe
from tests.alerts.scanning import rows, ship, sweep, told
from tests.clients import api_as, browser_as, errors
from tests.factories import join
from tests.smtp import text_of


def link_in(text):
    return re.search(r"Acknowledge: http://testserver(\S+)", text)[1]


def acknowledged():
    return list(Acknowledgement.objects.values_list("by", "via"))


@pytest.fixture
def link(target, smtp):
    """From the mail about an exploited finding."""
    load_kev("CVE-2026-0001")
    ship(target, "high")
    deliver()
    return link_in(text_of(smtp.messages[0]))


def test_opening_the_link_changes_nothing_and_its_button_acknowledges_once(link):
    visitor = Client(enforce_csrf_checks=True)
    assert "<button" in visitor.get(link).text
    assert acknowledged() == []
    for _ in range(2):
        assert "The alert is acknowledged" in visitor.post(link).text
    assert acknowledged() == [("engineer@example.com", "link")]


def test_the_link_works_for_someone_signed_in_to_another_tenant(link, outsider):
    assert browser_as(outsider).post(link).status_code == 200
    assert acknowledged() == [("engineer@example.com", "link")]


def test_an_expired_or_altered_link_gets_a_clear_page(link, client):
    with later(days=15):
        assert "has expired" in client.post(link).text
    assert "has been altered" in client.post(link.replace("/acknowledge/", "/acknowledge/9")).text
    assert acknowledged() == []


def test_the_stored_mail_lets_no_reader_acknowledge_for_the_recipient(link, smtp, client):
    (row,) = rows()
    assert link in smtp.messages[0].get_body(["html"]).get_content()
    assert link.split(".")[-1] not in row.body + row.html
    assert "only in the recipient" in client.get(link_in(row.body)).text
    client.post(link_in(row.body))
    assert acknowledged() == []


def test_a_mail_that_is_tried_again_still_has_a_working_link(target, smtp, client):
    smtp.replies["engineer@example.com"] = "451 later"
    ship(target, "high")
    deliver()
    smtp.replies.clear()
    with later(minutes=2):
        deliver()
        client.post(link_in(text_of(smtp.messages[0])))
    assert acknowledged() == [("engineer@example.com", "link")]


def test_participants_acknowledge_in_their_own_name_and_auditors_cannot(link, manager, engineer, auditor):
    (row,) = rows()
    url = f"/api/v1/notifications/{row.uid}/acknowledge/"
    assert api_as(auditor).post(url).status_code == 403
    browser_as(manager).post(f"/admin/alerts/notification/{row.pk}/acknowledge/", {"confirmed": 1})
    assert api_as(engineer).post(url).json()["acknowledged_at"]
    assert acknowledged() == [("manager@example.com", "admin"), ("engineer@example.com", "api")]


def test_only_an_alert_can_be_acknowledged(project, manager):
    reply = api_as(manager).post(f"/api/v1/notifications/{owe(project).uid}/acknowledge/")
    assert list(errors(reply).values()) == ["not_an_alert"]


def test_an_exploited_alert_goes_to_the_deputies_once_after_four_hours(link, project, smtp, client):
    join(project, deputy=True, email="deputy@example.com")
    for hours, escalated in ((3.9, []), (4.1, ["deputy"]), (30, ["deputy"])):
        with later(hours=hours):
            sweep()
            deliver()
        assert told(kind="escalation") == escalated
    text = text_of(smtp.to("deputy@example.com")[0])
    assert "within 4 hours" in text
    client.post(link_in(text))
    assert rows(kind="scan_alert")[0].alert.acknowledged_at


def test_with_no_deputy_the_managers_are_told(link):
    with later(hours=5):
        sweep()
    assert told(kind="escalation") == ["manager"]


def test_an_acknowledged_alert_does_not_escalate(link, client):
    client.post(link)
    with later(hours=5):
        sweep()
    assert told(kind="escalation") == []


@pytest.mark.parametrize(("days", "escalated"), [(2, ["manager"]), (8, [])])
def test_other_alerts_escalate_only_once_a_limit_is_set_and_if_recent(target, project, days, escalated):
    ship(target, "high")
    with later(days=days):
        sweep()
        assert told(kind="escalation") == []
        project.other_ack_hours = 24
        project.save()
        sweep()
    assert told(kind="escalation") == escalated
