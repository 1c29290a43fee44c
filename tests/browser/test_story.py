"""The product's spine, using only the screens. The test moves the clock and runs the tick."""

import re
from datetime import datetime

import pytest
from django.core.management import call_command
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tests.advisories import advisory, load
from tests.browser.visitor import aside
from tests.factories import AuditFactory, PartyFactory, ProjectFactory, join
from tests.scans.builders import sbom
from tests.smtp import text_of

FIRST = sbom("pkg:pypi/flask@1.0", "pkg:npm/lodash@4.17.0")
SECOND = sbom("pkg:pypi/flask@1.0", "pkg:npm/lodash@4.17.0", "pkg:pypi/jinja2@2.0")
RECIPIENTS = ["manager@example.com", "psirt@example.com"]
JOB = "Firmware check"


@pytest.fixture
def setting(site, project):
    load(
        advisory("GHSA-a", "flask"),
        advisory("GHSA-b", "lodash", ecosystem="npm"),
        advisory("GHSA-c", "jinja2"),
    )
    AuditFactory(project=project, name="Conformity")
    PartyFactory(project=project)
    join(project, "manager", email="second@example.com")
    join(ProjectFactory(name="Defence", framework="CMMC"), "manager")


def round_number(number):
    return _("round %(number)s") % {"number": number}


def high(count):
    counts = {"new_critical_count": 0, "new_high_count": count}
    return _("critical %(new_critical_count)d, high %(new_high_count)d") % counts


@pytest.mark.parametrize("language", ["en", "zh-hant"])
def test_a_scan_job_recurs_alerts_and_stops_and_support_ends_are_announced(
    setting, smtp, time_machine, visitor
):
    def move_to(time):
        time_machine.move_to(datetime.fromisoformat(f"{time}+08:00"))

    def tick():
        """Who got mail."""
        smtp.messages.clear()
        aside(call_command, "tick")
        return sorted(address for message in smtp.messages for address in message.recipients)

    def open_job():
        visitor.menu("Jobs")
        visitor.press(JOB)

    def upload(data):
        visitor.press("Upload and scan")
        visitor.choose_file("bom.json", data)
        visitor.press("Upload and scan")

    def records(project=None):
        if project:
            visitor.menu("Projects")
            visitor.press(project)
            visitor.press("Notification records")
        else:
            visitor.menu("Notification records")
        return visitor.texts("#result_list tbody tr")

    def summary():
        return visitor.texts("#summary")[0]

    # 1. A manager makes a scan job monthly.
    move_to("2027-01-20 10:00")
    visitor.sign_in("manager")
    visitor.menu("Jobs")
    visitor.add()
    visitor.fill(name=JOB, kind="Scan", people=["Engineer"], audit="Conformity")
    visitor.fill(alert_recipients=["Manager", _("Vulnerability contact")], auto_execute=[_("Auto-execute")])
    visitor.fill(unit="Monthly", starts_at="2027-01-31T09:00")
    visitor.page.locator("#preview").get_by_text("2027-02-28 09:00").wait_for(state="attached")
    visitor.press("Save")
    assert summary().startswith(f"↻ {_('Monthly')} · {round_number(1)} · ")
    assert "2027-01-31 09:00" in summary()

    # 2. A first upload alerts both recipients.
    upload(FIRST)
    assert tick() == RECIPIENTS
    assert [f"{_('first scan')} · {high(2)}" in row for row in records()] == [True, True]
    assert visitor.texts(".dc-number")[:3] == ["2", "2", "0"]

    # 3 and 4. It reopens in place and rescans. Only its assignee gets mail.
    open_job()
    visitor.press("Complete the round")
    move_to("2027-01-31 09:03")
    assert tick() == ["engineer@example.com"]

    # The assignee's three steps: the link in the mail, the file, the button.
    visitor.sign_in("engineer", at=re.search(r"http://\S+", text_of(smtp.messages[0]))[0])
    assert round_number(2) in summary() and "2027-02-28 09:00" in summary()
    assert _("In progress") in visitor.texts(".dc-badge")
    assert [_("Automatic") in row for row in visitor.texts("[data-kind=run]")] == [True, False]
    visitor.choose_file("review.txt", b"Reviewed")
    visitor.press("Complete the round")
    assert "review.txt" in visitor.texts("[data-kind=evidence]")[0]
    assert len(visitor.texts("[data-kind=round_completed]")) == 2

    # 5 and 6. One more high finding is one more mail each, and the same upload again sends nothing.
    upload(SECOND)
    assert tick() == RECIPIENTS
    upload(SECOND)
    assert tick() == []
    assert [f"{_('vs previous')} · {high(1)}" in row for row in records()] == [True, True, False, False]

    # 7. Everything is on the one job, newest first.
    open_job()
    events = visitor.page.locator("[data-kind=run], [data-kind=evidence]").all()
    assert [event.get_attribute("data-kind") for event in events] == ["run", "run", "evidence", "run", "run"]

    # 8. A closed audit stops it.
    move_to("2027-02-28 08:00")
    visitor.sign_in("admin")
    visitor.menu("Audits")
    visitor.press("Conformity")
    visitor.press("Close audit")
    assert JOB in visitor.texts(".dc-table a")
    visitor.press("Close audit")
    move_to("2027-02-28 09:03")
    assert tick() == []
    open_job()
    assert summary() == f"{_('stopped repeating')} · {round_number(2)}"
    assert _("In progress") not in visitor.texts(".dc-badge")

    # 9 and 10. Managers of the CRA project hear once about an end of support; the CMMC project does not.
    visitor.menu("Systems")
    visitor.add()
    visitor.fill(name="Gateway")
    visitor.page.select_option("[name=projects]", label=["Router", "Defence"], force=True)
    visitor.fill(**{"versions-0-version": "2.1", "versions-0-support_end": "2027-03-30"})
    visitor.press("Save")
    assert tick() == ["manager@example.com", "second@example.com"]
    move_to("2027-03-02 09:03")
    assert tick() == []
    left = ngettext("%(days)d day left", "%(days)d days left", 30) % {"days": 30}
    assert sum(f"Gateway · 2.1 {left}" in row for row in records("Router")) == 2
    assert records("Defence") == []
