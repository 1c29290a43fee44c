from alerts.retrying import resend
from core.models import Participant
from scans.recipients import set_recipients
from tests.advisories import load_kev
from tests.alerts.ledger import deliver
from tests.alerts.scanning import rows, ship, told
from tests.factories import PartyFactory, join
from tests.smtp import text_of

CONTACTS = {"party_role": "vulnerability-contact"}
ENGINEER = {"participant": "engineer@example.com"}


def test_a_role_means_each_of_its_parties_with_an_address(target, project):
    PartyFactory(project=project)
    PartyFactory(project=project, name="Night desk", email="")
    PartyFactory(email="elsewhere@example.com")
    set_recipients(target, [CONTACTS, ENGINEER], by=None)
    ship(target, "high")
    assert [row.recipient_label for row in rows()] == ["Engineer", "PSIRT desk (vulnerability-contact)"]


def test_one_address_gets_one_mail_whatever_its_case(target, project):
    PartyFactory(project=project, email="Engineer@EXAMPLE.com")
    set_recipients(target, [CONTACTS, ENGINEER], by=None)
    ship(target, "high")
    assert told() == ["engineer"]


def test_someone_who_left_is_skipped(target, engineer):
    set_recipients(target, [ENGINEER, {"participant": "manager@example.com"}], by=None)
    Participant.objects.filter(user=engineer.user).delete()
    ship(target, "high")
    assert [(row.recipient_email, row.facts["stand_in"]) for row in rows()] == [("manager@example.com", "")]


def test_a_list_with_no_address_leaves_a_failed_row_and_tells_the_managers(target, smtp):
    set_recipients(target, [CONTACTS], by=None)
    ship(target, "high")
    deliver()
    (failed,) = rows(result="failed")
    assert "none of them has an address" in failed.error
    (mail,) = smtp.messages
    assert mail.recipients == ["manager@example.com"]
    assert "none of the target's recipients has an address" in text_of(mail)
    resend(failed, to="psirt@example.com")
    deliver()
    assert "CVE-2026-0001" in text_of(smtp.to("psirt@example.com")[0])


def test_with_none_listed_only_exploited_findings_go_to_the_managers(unlisted, project):
    join(project)
    ship(unlisted, "high", "medium")
    assert told() == []
    load_kev("CVE-2026-0003")
    ship(unlisted, "high", "medium")
    assert [(row.recipient_email, row.facts["count"]) for row in rows()] == [("manager@example.com", 1)]


def test_with_no_manager_the_tenants_admins_stand_in(unlisted, admin):
    Participant.objects.all().delete()
    load_kev("CVE-2026-0003")
    ship(unlisted, "medium")
    assert told() == ["admin"]
