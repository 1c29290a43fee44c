from alerts.cases import reminding
from alerts.cases.keeping import change_case, record_filing
from alerts.cases.stages import Stage
from alerts.delivery import deliver_next
from core.models import Participant
from tests.alerts.cases.builders import after, make_case, reminded
from tests.factories import PartyFactory, join
from tests.smtp import text_of


def test_the_owner_and_contact_are_reminded_once_per_stage_and_deputies_when_overdue(case, project, at):
    PartyFactory(project=project)
    join(project, deputy=True, email="deputy@example.com")
    assert reminded() == []
    for hours, stage, people in [
        (12, "half", ["engineer", "psirt"]),
        (22, "nine_tenths", ["engineer", "psirt"]),
        (25, "overdue", ["engineer", "psirt", "deputy"]),
    ]:
        at(hours)
        assert reminded() == [("early_warning", stage, person) for person in people]
        assert reminded() == []


def test_after_an_outage_only_each_deadlines_most_urgent_stage_is_sent(case, manager, at):
    at(66)
    assert reminded() == [
        ("early_warning", "overdue", "engineer"),
        ("early_warning", "overdue", "manager"),
        ("notification", "nine_tenths", "engineer"),
    ]


def test_reminders_follow_a_corrected_time(case, engineer, at):
    at(13)
    assert len(reminded()) == 1
    change_case(case, by=engineer.user, aware_at=after(10))
    assert reminded() == []
    at(22)
    assert reminded() == [("early_warning", "half", "engineer")]


def test_a_filed_stage_is_not_reminded_of(case, engineer, at):
    record_filing(case, stage=Stage.EARLY_WARNING, by=engineer.user)
    at(40)
    assert reminded() == [("notification", "half", "engineer")]


def test_the_final_report_is_reminded_of_only_once_there_is_a_remedy(case, engineer, at):
    record_filing(case, stage=Stage.NOTIFICATION, by=engineer.user)
    at(24 * 100)
    assert reminded() == []
    change_case(case, by=engineer.user, remedy_at=after(24 * 92))
    assert reminded() == [("final_report", "half", "engineer")]


def test_a_case_that_is_not_reportable_is_quiet_until_reopened(case, engineer, at):
    change_case(case, by=engineer.user, not_reportable_reason="The code is not shipped.")
    at(13)
    assert reminded() == []
    change_case(case, by=engineer.user, not_reportable_reason="")
    assert reminded() == [("early_warning", "half", "engineer")]


def test_managers_stand_in_for_an_owner_who_left(case, engineer, manager, at):
    Participant.objects.filter(user=engineer.user).delete()
    at(13)
    assert reminded() == [("early_warning", "half", "manager")]


def test_a_broken_case_holds_up_no_other(case, project, manager, at, caplog):
    make_case(project, manager)
    type(case).objects.filter(pk=case.pk).update(track="unknown")
    at(13)
    assert reminded() == [("early_warning", "half", "manager")]
    assert reminding.log.name in caplog.text


def test_a_drills_mail_says_so_with_the_time_left(project, engineer, at, smtp):
    case = make_case(project, engineer, drill=True)
    at(12.5)
    reminded()
    deliver_next()
    [mail] = smtp.messages
    assert mail["Subject"].strip() == "[DRILL] Flaw · Early warning: 11 h 30 min left [Router]"
    assert all(part in text_of(mail) for part in ("This is a drill", "2027-03-02 09:00", case.admin_url))


def test_a_reminder_that_waited_does_not_ask_for_what_was_filed_meanwhile(case, engineer, at, smtp):
    at(13)
    reminded()
    record_filing(case, stage=Stage.EARLY_WARNING, by=engineer.user)
    deliver_next()
    assert "Filed on time" in smtp.messages[0]["Subject"]
    assert "It must state" not in text_of(smtp.messages[0])
