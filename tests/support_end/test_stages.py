from datetime import UTC, date, datetime, timedelta

import pytest

from alerts.models.ledger import Notification
from core.tenancy.identity import system
from support_end.mail import support_reminder
from support_end.models import System, Version
from support_end.stages import announce_stages
from tests.clients import api_as, browser_as, errors
from tests.factories import ProjectFactory, join

NOW = datetime(2027, 3, 1, 2, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(NOW, tick=False)
    return time_machine


@pytest.fixture
def version(project, manager):
    gateway = System.objects.create(name="Gateway")
    gateway.projects.add(project)
    return Version.objects.create(system=gateway, version="2.1", support_end=date(2027, 3, 31))


def tick():
    with system("tick"):
        announce_stages()
    return [
        (row.recipient_email, row.stage, row.facts["days_left"])
        for row in Notification.objects.order_by("pk")
    ]


@pytest.mark.parametrize(
    ("days", "stage"), [(91, None), (90, "d90"), (31, "d90"), (30, "d30"), (5, "d7"), (0, "d7"), (-1, None)]
)
def test_only_the_most_urgent_stage_is_announced_and_only_once(version, days, stage):
    Version.objects.update(support_end=NOW.date() + timedelta(days))
    assert tick() == tick() == ([("manager@example.com", stage, days)] if stage else [])


def test_a_version_with_no_end_date_sends_nothing(version):
    Version.objects.update(support_end=None)
    assert tick() == []


def test_days_are_counted_by_the_tenants_calendar(version, clock):
    clock.move_to(datetime(2027, 3, 23, 15, 59, tzinfo=UTC))
    assert tick()[-1][1:] == ("d30", 8)
    clock.shift(timedelta(minutes=1))  # midnight in Taipei
    assert tick()[-1][1:] == ("d7", 7)


def test_a_changed_date_starts_afresh(version):
    tick()
    Version.objects.update(support_end=date(2027, 3, 30))
    assert [days for *_, days in tick()] == [30, 29]


def test_a_later_manager_gets_the_current_stage(version, project):
    tick()
    join(project, "manager", email="second@example.com")
    assert [email for email, *_ in tick()] == ["manager@example.com", "second@example.com"]


def test_a_manager_of_two_projects_gets_one_mail_that_names_neither(version, project, manager):
    other = ProjectFactory(name="Switch")
    other.participants.create(user=manager.user, role="manager")
    version.system.projects.add(other)
    tick()
    row = Notification.objects.get()
    message = support_reminder(row)
    assert row.project == project
    assert message.subject == "Gateway 2.1: support ends in 30 days"
    assert "Router" not in str(message)
    assert "Switch" not in str(message)


@pytest.mark.parametrize("change", [{"framework": "CMMC"}, {"status": "completed"}, {"status": "archived"}])
def test_only_active_cra_projects_hear(version, project, admin, change):
    type(project).objects.update(**change)
    assert tick() == []


def test_admins_stand_in_when_there_is_no_manager(version, manager, admin):
    manager.delete()
    assert tick() == [("admin@example.com", "d30", 30)]


def test_the_api_gives_the_stage_and_refuses_a_repeated_version(version, admin):
    api = api_as(admin)
    assert api.get(f"/api/v1/versions/{version.uid}/").json()["stage"] == "d30"
    repeated = api.post("/api/v1/versions/", {"system": version.system.uid, "version": "2.1"})
    assert errors(repeated) == {"non_field_errors": "unique_together"}


def test_a_system_names_only_the_viewers_projects(version, project, engineer):
    version.system.projects.add(ProjectFactory(name="Hidden project"))
    assert api_as(engineer).get("/api/v1/systems/").json()["results"][0]["projects"] == [str(project.uid)]
    for url in (version.system.admin_url, "/admin/support_end/system/"):
        page = browser_as(engineer).get(url).text
        assert "Router" in page
        assert "Hidden project" not in page


def test_a_versions_page_lists_who_was_told(version, admin):
    tick()
    assert "<td>Manager</td>" in browser_as(admin).get(version.admin_url).text
