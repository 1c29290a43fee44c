"""The product's spine, through the API, the tick command and a real mail server."""

from datetime import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.advisories import advisory, load
from tests.clients import api_as
from tests.factories import AuditFactory, PartyFactory, ProjectFactory, TargetFactory, join
from tests.scans.builders import sbom

FIRST = sbom("pkg:pypi/flask@1.0", "pkg:npm/lodash@4.17.0")
SECOND = sbom("pkg:pypi/flask@1.0", "pkg:npm/lodash@4.17.0", "pkg:pypi/jinja2@2.0")
RECIPIENTS = ["manager@example.com", "psirt@example.com"]


@pytest.mark.django_db(transaction=True)
def test_a_scan_job_recurs_alerts_and_stops_and_support_ends_are_announced(
    project, admin, manager, engineer, smtp, time_machine
):
    def move_to(time):
        time_machine.move_to(datetime.fromisoformat(f"{time}+08:00"))

    def tick():
        """Who got mail."""
        smtp.messages.clear()
        call_command("tick")
        return sorted(address for message in smtp.messages for address in message.recipients)

    def upload(data):
        file = SimpleUploadedFile("bom.json", data)
        assert (
            api.post(f"/api/v1/targets/{target.uid}/scans/", {"file": file}, format="multipart").status_code
            == 201
        )

    def records(of=project):
        return api_as(admin).get(f"/api/v1/projects/{of.uid}/alert-notifications/").json()

    move_to("2027-01-20 10:00")
    load(
        advisory("GHSA-a", "flask"),
        advisory("GHSA-b", "lodash", ecosystem="npm"),
        advisory("GHSA-c", "jinja2"),
    )
    api, audit, target = api_as(manager), AuditFactory(project=project), TargetFactory(project=project)
    PartyFactory(project=project)

    # 1. A manager makes a scan job monthly.
    plan = {
        "project": project.uid,
        "audit": audit.uid,
        "target": target.uid,
        "assignees": ["engineer@example.com"],
    }
    url = f"/api/v1/jobs/{api.post('/api/v1/jobs/', {'name': 'Monthly scan', **plan}).json()['uid']}/"
    listed = [{"participant": "manager@example.com"}, {"party_role": "vulnerability-contact"}]
    monthly = {
        "unit": "monthly",
        "interval": 1,
        "starts_at": "2027-01-31T09:00:00+08:00",
        "auto_execute": True,
    }
    api.patch(url, {"recurrence": {**monthly, "alert_recipients": listed}})
    job = api.get(url).json()
    assert (job["round"], job["recurrence"]["alert_recipients"]) == (1, listed)

    # 2. A first upload alerts both recipients.
    upload(FIRST)
    assert tick() == RECIPIENTS
    assert [records()["counts"][name] for name in ("all", "sent", "failed")] == [2, 2, 0]
    assert [(row["first_scan"], row["new_high_count"]) for row in records()["results"]] == [(True, 2)] * 2

    # 3 and 4. It reopens in place and rescans. Only its assignee gets mail.
    api_as(engineer).post(f"{url}evidence/", {"note": "Reviewed"})
    assert api_as(engineer).post(f"{url}complete/").json()["status"] == "completed"
    move_to("2027-01-31 09:03")
    assert tick() == ["engineer@example.com"]
    job = api.get(url).json()
    assert (job["status"], job["round"], job["next_due_at"]) == ("processing", 2, "2027-02-28T09:00:00+08:00")
    rescan, first = api.get(f"{url}runs/").json()["results"]
    assert (rescan["trigger"], rescan["automatic"], rescan["status"]) == ("job", True, "done")
    assert rescan["sha256"] == first["sha256"]

    # 5. One more high finding is one more mail each.
    upload(SECOND)
    assert tick() == RECIPIENTS
    latest = [
        (row["first_scan"], row["previous_run"], row["new_high_count"]) for row in records()["results"][:2]
    ]
    assert latest == [(False, rescan["uid"], 1)] * 2

    # 6. The same upload again sends nothing.
    upload(SECOND)
    assert (tick(), records()["counts"]["all"]) == ([], 4)

    # 7. Everything is on the one job, newest first.
    events = [
        event for event in api.get(f"{url}timeline/").json()["results"] if event["run"] or event["evidence"]
    ]
    assert [(event["kind"], event["round"]) for event in events] == [
        *[("run", 2)] * 3,
        ("evidence", 1),
        ("run", 1),
    ]
    assert api.get("/api/v1/jobs/").json()["count"] == 1

    # 8. A closed audit stops it.
    api.post(f"{url}complete/")
    api.patch(f"/api/v1/audits/{audit.uid}/", {"status": "closed"})
    move_to("2027-02-28 09:03")
    assert tick() == []
    job = api.get(url).json()
    assert (job["status"], job["next_due_at"], job["summary"]) == (
        "completed",
        None,
        "stopped repeating · round 2",
    )

    # 9 and 10. Managers of the CRA project hear once about an end of support; the CMMC project does not.
    cmmc = ProjectFactory(framework="CMMC")
    join(cmmc, "manager")
    join(project, "manager", email="second@example.com")
    system = (
        api_as(admin)
        .post("/api/v1/systems/", {"name": "Gateway", "projects": [project.uid, cmmc.uid]})
        .json()
    )
    api_as(admin).post(
        "/api/v1/versions/", {"system": system["uid"], "version": "2.1", "support_end": "2027-03-30"}
    )
    assert tick() == ["manager@example.com", "second@example.com"]
    newest = records()["results"][0]
    assert (newest["system"], newest["version"], newest["days_left"], newest["stage"]) == (
        "Gateway",
        "2.1",
        30,
        "d30",
    )
    move_to("2027-03-02 09:03")
    assert tick() == []
    assert records(of=cmmc)["results"] == []
