import pytest

from core.tenancy.identity import in_tenant
from recurrence.models.schedules import Schedule
from scans.models.batches import Batch
from tests.clients import api_as, browser_as, errors
from tests.factories import TargetFactory
from tests.recurrence.schedules.builders import make_schedule

URL = "/api/v1/schedules/"
WEEKLY = {"name": "Weekly", "cron": "0 2 * * 1", "time_zone": "Europe/Berlin", "selector": {"kind": "all"}}
FORM = {**WEEKLY, "selector": "all", "enabled": "on", "mode": "fix", "threshold": "high"}
FORM |= {"interval_value": 0, "interval_unit": "hours", "tool_builtin_0": 3, "tool_builtin_1": "days"}


def test_an_admin_creates_edits_runs_and_deletes_a_schedule(target, admin):
    api = api_as(admin)
    made = api.post(
        URL, {**WEEKLY, "notify": ["admin@example.com"], "min_interval": {"value": 2, "unit": "days"}}
    ).json()
    assert (made["next_run_at"], made["notify"]) == ("2027-03-08T09:00:00+08:00", ["admin@example.com"])
    url = f"{URL}{made['uid']}/"
    edited = api.patch(
        url, {"enabled": False, "selector": {"kind": "explicit", "targets": [target.uid]}}
    ).json()
    assert (edited["next_run_at"], edited["selector"]["targets"]) == (None, [str(target.uid)])
    assert [api.post(f"{url}trigger/", {"force": force}).status_code for force in (False, False, True)] == [
        202,
        200,
        202,
    ]
    assert api.get(f"{url}history/").json()["results"][1]["result"] == "skipped_concurrent"
    assert api.delete(url).status_code == 204
    assert [batch["name"] for batch in api.get("/api/v1/batches/").json()["results"]] == ["Weekly"] * 2


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"cron": "0 0 31 2 *"}, "cron"),
        ({"time_zone": "Berlin"}, "time_zone"),
        ({"selector": {"kind": "some"}}, "selector.kind"),
        ({"selector": {"kind": "tag"}}, "selector.tag"),
        ({"selector": {"kind": "explicit", "targets": []}}, "selector.targets"),
        ({"tool_intervals": {"nmap": {"value": 1, "unit": "days"}}}, "tool_intervals"),
    ],
)
def test_a_mistake_names_its_field_and_stores_nothing(admin, change, field):
    assert errors(api_as(admin).post(URL, WEEKLY | change)).keys() == {field}
    assert not Schedule.objects.exists()


def test_another_tenants_target_is_refused(admin, outsider):
    with in_tenant(outsider.tenant_id):
        selector = {"kind": "explicit", "targets": [TargetFactory().uid]}
    assert errors(api_as(admin).post(URL, {**WEEKLY, "selector": selector})).keys() == {"selector.targets"}


def test_only_admins_manage_schedules(project, manager):
    schedule = make_schedule(selector="project", scope=project)
    assert api_as(manager).post(URL, WEEKLY).status_code == 403
    assert api_as(manager).post(f"{URL}{schedule.uid}/trigger/").status_code == 403
    assert browser_as(manager).get(schedule.admin_url).status_code == 200


def test_the_form_shows_a_refusal_then_saves_and_runs(target, admin):
    browser, add = browser_as(admin), "/admin/recurrence/schedule/add/"
    assert "is not a cron expression" in browser.post(add, {**FORM, "cron": "never"}).text
    assert "Choose a project." in browser.post(add, {**FORM, "selector": "project"}).text
    assert "At 02:00, only on Monday" in browser.post(add, FORM, follow=True).text
    schedule = Schedule.objects.get()
    assert schedule.tool_intervals == {"builtin": {"value": 3, "unit": "days"}}
    reply = browser.post(f"/admin/recurrence/schedule/{schedule.pk}/run-now/", {"confirmed": 1})
    assert reply.url == Batch.objects.get().admin_url
    assert "Running" in browser.get(schedule.admin_url).text
