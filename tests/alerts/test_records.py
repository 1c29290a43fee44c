import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from alerts.models.ledger import Kind, Notification
from tests.alerts.ledger import deliver, later, owe
from tests.alerts.scanning import rows, ship
from tests.clients import api_as, browser_as
from tests.factories import MembershipFactory, ProjectFactory

PAGE = "/admin/alerts/notification/"


@pytest.fixture
def ledger(target, project, smtp):
    """Two sent alerts, a failed mail from long ago, and two waiting reminders."""
    with later(days=-10):
        owe(project, "no address")
    ship(target, "critical")
    ship(target, "critical", "high")
    deliver()
    owe(project, kind=Kind.SUPPORT_END, facts={"system": "Gateway", "version": "2.1", "days_left": 30})
    owe(project, kind=Kind.JOB_REMINDER, facts={"job_name": "Review", "round": 2})
    return f"/api/v1/projects/{project.uid}/alert-notifications/"


def test_the_api_counts_filters_and_leaves_out_job_reminders_unless_asked(ledger, engineer, project):
    api = api_as(engineer)
    owe(ProjectFactory())
    listed = api.get(ledger).json()
    assert listed["counts"] == {"all": 4, "sent": 2, "failed": 1}
    support, second, first, _ = listed["results"]
    assert [support[name] for name in ("system", "version", "days_left", "run")] == [
        "Gateway",
        "2.1",
        30,
        None,
    ]
    assert (first["first_scan"], first["new_critical_count"], first["attempts"][0]["outcome"]) == (
        True,
        1,
        "accepted",
    )
    assert (second["first_scan"], second["previous_run"], second["new_high_count"]) == (
        False,
        first["run"],
        1,
    )
    failed = api.get(ledger, {"result": "failed"}).json()
    assert (failed["count"], failed["counts"]) == (1, listed["counts"])
    asked = [
        {"kind": "job_reminder"},
        {"include_reminders": "true"},
        {"since": first["created_at"]},
        {"project": project.uid},
    ]
    assert [api.get("/api/v1/notifications/", query).json()["count"] for query in asked] == [1, 5, 3, 4]
    assert (
        api.get(f"/api/v1/notifications/{rows(kind='job_reminder')[0].uid}/").json()["job_name"] == "Review"
    )


def test_the_page_counts_filters_and_says_what_each_row_is_about(ledger, engineer):
    browser = browser_as(engineer)
    page = browser.get(PAGE, {"result__exact": "sent"})
    assert [count["number"] for count in page.context["counts"]] == ["4", "2", "1"]
    assert "first scan · critical 1, high 0" in page.text
    assert "vs previous · critical 0, high 1" in page.text
    page = browser.get(PAGE, {"days": 7})
    assert (page.context["cl"].result_count, "Gateway · 2.1" in page.text, "30 days left" in page.text) == (
        3,
        True,
        True,
    )
    assert "round 2" not in page.text
    assert "round 2" in browser.get(PAGE, {"kind__exact": "job_reminder"}).text


def test_others_see_nothing(ledger, outsider):
    row = rows()[0]
    for member in (outsider, MembershipFactory()):
        api, browser = api_as(member), browser_as(member)
        replies = [api.get(ledger), api.get(f"/api/v1/notifications/{row.uid}/"), browser.get(row.admin_url)]
        assert [reply.status_code for reply in replies] == [404] * 3
        assert api.get("/api/v1/notifications/").json()["counts"]["all"] == 0
        assert browser.get(PAGE).context["counts"][0]["number"] == "0"


def test_lists_make_a_fixed_number_of_queries(ledger, target, project, engineer):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert (api.get(ledger).status_code, browser.get(PAGE).status_code) == (200, 200)
        return len(made)

    api, browser = api_as(engineer), browser_as(engineer)
    queries()
    before = queries()
    for versions in (("high@2.0",), ("high",)):
        ship(target, *versions)
        owe(project)
    deliver()
    assert queries() == before


def test_a_rows_page_shows_the_error_first_then_the_attempts_and_the_mail(target, smtp, engineer):
    smtp.replies["engineer@example.com"] = "451 <b>greylisted</b>"
    ship(target, "high")
    deliver()
    page = browser_as(engineer).get(rows()[0].admin_url).text
    parts = ["451 &lt;b&gt;greylisted", "Next try", "Deferred", 'sandbox" srcdoc="&lt;!doctype html']
    assert sorted(parts, key=page.index) == parts


def test_only_an_admin_sends_a_test_mail(admin, manager, smtp):
    for member in (manager, admin):
        browser_as(member).post(f"{PAGE}test-mail/", {"confirmed": 1})
        api_as(member).post("/api/v1/notifications/test/")
    deliver()
    assert [mail.recipients for mail in smtp.messages] == [["admin@example.com"]] * 2
    assert "250 queued" in browser_as(admin).get(Notification.objects.first().admin_url).text
