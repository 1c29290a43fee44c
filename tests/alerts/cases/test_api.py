from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from alerts.models.cases import Case
from tests.alerts.cases.builders import AWARE, after, make_case
from tests.alerts.scanning import ship
from tests.clients import api_as, errors
from tests.factories import ProjectFactory, join

URL = "/api/v1/cases/"


@pytest.fixture
def api(engineer, at):
    return api_as(engineer)


@pytest.fixture
def post(api, project):
    given = {"project": project.uid, "track": "vulnerability", "title": "Flaw", "aware_at": AWARE}
    return lambda **fields: api.post(URL, given | fields)


def test_a_new_case_has_two_deadlines_and_a_final_report_not_started(post):
    made = post().json()
    assert datetime.fromisoformat(made["early_warning_due"]) == after(24)
    assert datetime.fromisoformat(made["notification_due"]) == after(72)
    assert (made["final_report_due"], made["owner"]) == (None, "engineer@example.com")
    assert [filing["state"] for filing in made["filings"]] == ["running", "running", "not_started"]


def test_an_incidents_final_report_counts_from_its_notification(post):
    made = post(
        track="incident", aware_at="2027-01-30T09:00+08:00", notified_at="2027-01-31T02:00+08:00"
    ).json()
    assert made["final_report_due"] == "2027-02-28T02:00:00+08:00"
    assert made["filings"][0]["state"] == "overtaken"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"aware_at": after(2)}, {"aware_at": "future"}),
        ({"aware_at": "0027-03-01T00:00Z"}, {"aware_at": "invalid"}),
        ({"aware_at": None}, {"aware_at": "null"}),
        ({"notified_at": after(2)}, {"notified_at": "future"}),
        ({"remedy_at": after(-1)}, {"remedy_at": "out_of_order"}),
        ({"notified_at": after(-1)}, {"notified_at": "out_of_order"}),
        ({"early_warning_at": after(1), "notified_at": after(0.5)}, {"notified_at": "out_of_order"}),
        ({"notification_reference": "R-1"}, {"notified_at": "required"}),
        ({"drafts": {"early_warning": {"malicious": "Yes"}}}, {"drafts": "invalid"}),
        ({"drafts": {"late_warning": {}}}, {"drafts": "invalid"}),
        ({"owner": "auditor@example.com"}, {"owner": "invalid"}),
    ],
)
def test_a_faulty_case_is_refused_at_its_field(post, auditor, fields, expected):
    assert errors(post(**fields)) == expected
    assert not Case.objects.exists()


def test_findings_of_another_project_are_refused(admin, target, at):
    ship(target, "high")
    given = {"project": ProjectFactory().uid, "title": "Flaw", "aware_at": AWARE}
    reply = api_as(admin).post(URL, given | {"findings": [target.findings.get().uid]})
    assert errors(reply) == {"findings": "invalid"}


def test_a_corrected_time_is_kept_with_who_changed_it(case, manager):
    event = api_as(manager).patch(f"{URL}{case.uid}/", {"aware_at": after(-3)}).json()["events"][-1]
    assert (event["kind"], event["by"]) == ("changed", "manager@example.com")
    assert event["changes"] == {"aware_at": {"before": AWARE.isoformat(), "after": after(-3).isoformat()}}


def test_putting_a_case_back_as_it_was_read_changes_nothing(case, api):
    read = api.get(f"{URL}{case.uid}/").json()
    assert api.put(f"{URL}{case.uid}/", read).json() == read


def test_a_filing_keeps_its_draft_and_happens_once(case, api, at):
    url = f"{URL}{case.uid}/"
    api.patch(url, {"drafts": {"early_warning": {"member_states": "DE, FR"}}})
    at(25)
    filed = api.post(f"{url}filings/", {"stage": "early_warning", "reference": "R-1"}).json()["filings"][0]
    assert (filed["state"], filed["reference"]) == ("filed_late", "R-1")
    assert case.events.last().standing["filed"] == {"early_warning": {"member_states": "DE, FR"}}
    assert errors(api.post(f"{url}filings/", {"stage": "early_warning"})) == {"stage": "filed"}
    assert errors(api.patch(url, {"drafts": {"early_warning": {"member_states": "DE"}}})) == {
        "drafts": "filed"
    }


def test_a_case_cannot_be_deleted_moved_or_turned_into_a_drill(case, admin):
    api, url = api_as(admin), f"{URL}{case.uid}/"
    assert api.delete(url).status_code == 405
    assert errors(api.patch(url, {"project": ProjectFactory().uid})) == {"project": "invalid"}
    assert errors(api.patch(url, {"drill": True})) == {"drill": "fixed"}


def test_auditors_only_read_and_strangers_see_nothing(case, auditor, outsider):
    url = f"{URL}{case.uid}/"
    assert api_as(auditor).get(url).status_code == 200
    for member, status in ((auditor, 403), (outsider, 404), (join(ProjectFactory()), 404)):
        assert api_as(member).patch(url, {"title": "Mine"}).status_code == status
        assert api_as(member).post(f"{url}filings/", {"stage": "notification"}).status_code == status


def test_a_longer_list_takes_no_more_queries(case, api, project, engineer, django_assert_num_queries):
    with CaptureQueriesContext(connection) as one:
        api.get(URL)
    expected = len(one)
    make_case(project, engineer, track="incident", notified_at=AWARE)
    with django_assert_num_queries(expected):
        assert api.get(URL).json()["count"] == 2
