from core.models import Participant
from scans.recipients import set_recipients
from tests.alerts.ledger import deliver
from tests.alerts.scanning import rows, ship, sweep, told
from tests.factories import PartyFactory


def list_for(target, *names, role=False):
    entries = [{"participant": f"{name}@example.com"} for name in names]
    set_recipients(target, entries + [{"party_role": "vulnerability-contact"}] * role, by=None)


def test_a_recipient_added_later_gets_one_summary_and_nobody_else_does(target, smtp):
    ship(target, "high", "critical", "medium")
    list_for(target, "engineer", "manager")
    sweep()
    list_for(target, "engineer", "manager", role=True)
    sweep()
    ship(target, "high", "critical", "medium")
    deliver()
    assert told() == ["engineer", "manager"]
    assert smtp.messages[1]["Subject"] == "[Router] Open findings in Firmware: critical 1, high 1"


def test_with_nothing_high_open_there_is_no_summary(target):
    ship(target, "medium")
    list_for(target, "engineer", "manager")
    sweep()
    assert told() == []


def test_findings_that_nobody_was_told_of_reach_the_first_recipient_once(unlisted):
    ship(unlisted, "high")
    list_for(unlisted, "manager")
    sweep()
    ship(unlisted, "high")
    assert [(row.recipient_email, row.stage) for row in rows()] == [("manager@example.com", "summary")]


def test_a_scan_that_comes_before_the_sweep_leaves_nothing_to_summarise(unlisted):
    ship(unlisted, "high")
    list_for(unlisted, "manager")
    ship(unlisted, "high")
    sweep()
    assert told() == ["manager"]


def test_an_alert_about_one_finding_does_not_replace_the_summary_of_the_rest(target):
    ship(target, "high")
    list_for(target, "engineer", "manager")
    ship(target, "high", "critical")
    sweep()
    assert told(stage="summary") == ["manager"]


def test_a_party_that_joins_a_listed_role_or_gets_an_address_is_briefed(target, project):
    silent = PartyFactory(project=project, email="")
    list_for(target, "engineer", role=True)
    ship(target, "high")
    sweep()
    PartyFactory(project=project, email="joined@example.com")
    sweep()
    silent.email = "found@example.com"
    silent.save()
    sweep()
    assert told(stage="summary") == ["joined", "found"]


def test_someone_who_comes_back_is_briefed_only_if_they_missed_something(target, project, engineer):
    list_for(target, "engineer", "manager")
    ship(target, "high")
    for shipped, briefed in ((["high"], []), (["high", "critical"], ["engineer"])):
        Participant.objects.filter(user=engineer.user).delete()
        ship(target, *shipped)
        sweep()
        Participant.objects.create(project=project, user=engineer.user)
        sweep()
        assert told(stage="summary") == briefed
