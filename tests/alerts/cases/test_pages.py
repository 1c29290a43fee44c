from datetime import timedelta

import pytest
from django.template.loader import render_to_string

from alerts.cases.agenda import countdown
from alerts.cases.keeping import record_filing
from alerts.cases.stages import Stage
from alerts.models.cases import Case
from tests.advisories import load_kev
from tests.alerts.cases.builders import AWARE, after, as_shown, make_case
from tests.alerts.scanning import ship
from tests.clients import browser_as
from tests.factories import ProjectFactory, join

ADD = "/admin/alerts/case/add/"


@pytest.fixture
def browser(engineer, at):
    return browser_as(engineer)


def test_an_alerts_link_fills_in_all_but_the_time_of_awareness(browser, target, project):
    load_kev("CVE-2026-0003")
    url = f"{ADD}?run={ship(target, 'medium', 'critical').pk}"
    shown = as_shown(browser.get(url))
    assert (shown["title"], shown["project"]) == ("CVE-2026-0003 in Firmware", project.pk)
    assert list(browser.post(url, shown).context["adminform"].form.errors) == ["aware_at"]
    reply = browser.post(url, shown | {"aware_at": "2027-03-01T09:00"})
    case = Case.objects.get()
    assert (reply.url, case.aware_at, case.findings.get().package) == (case.admin_url, AWARE, "medium")
    assert "CVE-2026-0003, medium 1.0: A flaw in medium" in browser.get(case.admin_url).text
    assert "There is already a case" in browser.get(url).text


def test_only_a_finding_that_the_viewer_may_see_fills_the_form(browser, target):
    ship(target, "high")
    url = f"{ADD}?finding={target.findings.get().pk}"
    assert as_shown(browser.get(url))["title"] == "CVE-2026-0001 in Firmware"
    assert browser_as(join(ProjectFactory())).get(url).status_code == 404
    assert browser.get(f"{ADD}?run=x").status_code == 404


def test_a_future_awareness_is_refused_on_the_form(browser, project):
    given = {"project": project.pk, "track": "incident", "title": "Breach", "aware_at": "2027-03-01T11:00"}
    assert browser.post(ADD, given).context["adminform"].form.errors == {
        "aware_at": ["This time is in the future."]
    }


def test_a_stale_form_undoes_no_filing_and_rounds_no_time(browser, project, engineer, manager):
    case = make_case(project, engineer, aware_at=AWARE + timedelta(seconds=42.5))
    shown = as_shown(browser.get(case.admin_url))
    record_filing(case, stage=Stage.EARLY_WARNING, by=manager.user, reference="R-1")
    browser.post(case.admin_url, shown | {"remedy_at": "2027-03-01T09:30"})
    case.refresh_from_db()
    assert (case.early_warning_reference, case.remedy_at) == ("R-1", after(0.5))
    assert list(case.events.last().changes) == ["remedy_at"]


def test_a_draft_has_its_stages_fields_and_a_filing_is_recorded(browser, project, engineer):
    case = make_case(project, engineer, track="incident")
    draft, file = (f"/admin/alerts/case/{case.pk}/{name}/early_warning/" for name in ("draft", "file"))
    assert list(browser.get(draft).context["form"].fields) == ["member_states", "malicious"]
    browser.post(draft, {"confirmed": 1, "member_states": "<DE>"})
    assert (
        "before the time of awareness" in browser.post(file, {"confirmed": 1, "at": "2027-02-01T09:00"}).text
    )
    page = browser.post(file, {"confirmed": 1, "reference": "R-1"}, follow=True).text
    assert all(part in page for part in ("&lt;DE&gt;", "Filed on time", "R-1", "71 h 0 min left"))


def test_not_reportable_needs_a_reason_and_can_be_undone(browser, case):
    url = f"/admin/alerts/case/{case.pk}/"
    assert "reason" in browser.post(f"{url}not-reportable/", {"confirmed": 1}).context["form"].errors
    assert (
        "Not shipped"
        in browser.post(f"{url}not-reportable/", {"confirmed": 1, "reason": "Not shipped"}, follow=True).text
    )
    browser.post(f"{url}reopen/", {"confirmed": 1})
    assert [event.kind for event in case.events.all()] == ["opened", "not_reportable", "reopened"]


def test_an_auditor_reads_a_case_and_records_nothing(case, auditor):
    browser = browser_as(auditor)
    page = browser.get(case.admin_url).text
    assert "23 h 0 min left" in page
    assert "Record the filing" not in page
    assert (
        browser.post(f"/admin/alerts/case/{case.pk}/file/notification/", {"confirmed": 1}).status_code == 403
    )


def test_the_countdown_puts_the_nearest_real_deadline_first(browser, project, engineer, admin):
    assert not render_to_string("alerts/cases/countdown.html", {"countdown": countdown(engineer)}).strip()
    make_case(project, engineer, title="Practice", drill=True, aware_at=after(-40))
    make_case(project, engineer, title="Later")
    make_case(project, engineer, title="Sooner", aware_at=after(-30))
    make_case(project, engineer, title="Ended", not_reportable_reason="Not shipped")
    make_case(ProjectFactory(), admin, title="Hidden")
    assert [str(row.case) for row in countdown(engineer)] == ["Sooner", "Later", "[DRILL] Practice"]
    assert "7 h 0 min overdue" in render_to_string(
        "alerts/cases/countdown.html", {"countdown": countdown(engineer)}
    )
    assert "[DRILL] Practice" in browser.get("/admin/alerts/case/").text
