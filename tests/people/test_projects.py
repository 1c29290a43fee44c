import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import Participant, Party, Project
from scans.recipients import listed, set_recipients
from support_end.models import System
from tests.clients import api_as, browser_as, errors
from tests.factories import AuditFactory, PartyFactory, ProjectFactory, join
from tests.people.conftest import make_job, place

ROLE = {"party_role": "vulnerability-contact"}


def project_form(**fields):
    counts = {
        f"{inline}-{count}_FORMS": 0
        for inline in ("participants", "parties", "audits")
        for count in ("TOTAL", "INITIAL")
    }
    return {"name": "Router", "exploited_ack_hours": 4, **counts, **fields}


def test_an_admin_makes_a_project_with_its_people_through_the_api(admin, engineer):
    api, system = api_as(admin), System.objects.create(name="Gateway")
    body = {"name": "Camera", "framework": "cra", "alert_recipients": [ROLE], "systems": [system.uid]}

    made = api.post("/api/v1/projects/", body).json()
    within = {"project": made["uid"]}
    person = api.post("/api/v1/participants/", {**within, "user": "Engineer@example.com", "deputy": True})
    party = api.post("/api/v1/parties/", {**within, "name": "Desk", "role": "vulnerability-contact"})
    audit = api.post("/api/v1/audits/", {**within, "name": "Audit 2027"})

    assert (made["key"], made["framework"], made["alert_recipients"]) == ("camera", "CRA_2024", [ROLE])
    assert made["systems"] == [str(system.uid)]
    assert (person.json()["user"], person.json()["deputy"]) == ("engineer@example.com", True)
    assert (party.status_code, audit.json()["status"]) == (201, "open")


def test_a_default_recipient_who_takes_no_part_is_refused_and_nothing_changes(manager, auditor, project):
    body = {"name": "Renamed", "alert_recipients": [{"participant": auditor.user.email}]}

    response = api_as(manager).patch(f"/api/v1/projects/{project.uid}/", body)

    assert errors(response) == {"alert_recipients": "GRC_400145"}
    assert Project.objects.get().name == "Router"


def test_only_those_with_the_right_change_a_project(project, manager, engineer, auditor, outsider):
    url = f"/api/v1/projects/{project.uid}/"
    stranger = join(ProjectFactory())

    statuses = [
        api_as(member).patch(url, {"name": "New"}).status_code
        for member in (manager, engineer, auditor, stranger, outsider)
    ]

    assert statuses == [200, 403, 403, 404, 404]
    assert api_as(manager).post("/api/v1/projects/", {"name": "Mine"}).status_code == 403
    assert api_as(manager).delete(url).status_code == 403


def test_a_project_with_jobs_cannot_be_deleted(admin, project):
    make_job(project)

    assert errors(api_as(admin).delete(f"/api/v1/projects/{project.uid}/")) == {None: "protected"}


def test_another_tenants_user_looks_like_an_unknown_address(admin, project, outsider):
    replies = [
        api_as(admin).post("/api/v1/participants/", {"project": project.uid, "user": email})
        for email in (outsider.user.email, "nobody@example.com")
    ]

    assert [errors(reply) for reply in replies] == [{"user": "does_not_exist"}] * 2


def test_the_project_form_saves_people_recipients_and_systems(admin, manager, project):
    system = System.objects.create(name="Gateway")
    existing = place(manager, project)
    form = project_form(
        systems=[system.pk],
        alert_recipients=["participant:manager@example.com"],
        **{
            "participants-TOTAL_FORMS": 2,
            "participants-INITIAL_FORMS": 1,
            "participants-0-id": existing.pk,
            "participants-0-role": "manager",
            "participants-0-deputy": "on",
            "participants-1-user": admin.user_id,
            "participants-1-role": "member",
            "parties-TOTAL_FORMS": 1,
            "parties-0-name": "Desk",
            "parties-0-role": PartyFactory().role_id,
        },
    )

    assert browser_as(admin).post(project.admin_url, form).status_code == 302

    assert listed(project) == [{"participant": "manager@example.com"}]
    assert list(project.systems.all()) == [system]
    assert set(Participant.objects.values_list("user", "deputy")) == {
        (manager.user_id, True),
        (admin.user_id, False),
    }
    assert Party.objects.get(project=project).name == "Desk"


def test_a_project_is_added_in_the_back_office(admin):
    browser_as(admin).post("/admin/core/project/add/", project_form(name="Camera"))

    assert Project.objects.get().key == "camera"


def test_an_admin_deletes_an_unused_project_in_the_back_office(admin, manager, project):
    browser_as(admin).post(f"/admin/core/project/{project.pk}/delete/", {"post": "yes"})

    assert not Project.objects.exists()


def test_an_auditor_reads_a_projects_page_and_its_links_lead_somewhere(auditor, manager, project):
    set_recipients(project, [ROLE], by=None)
    browser = browser_as(auditor)

    page = browser.get(project.admin_url).text
    links = re.findall(r'class="dc-button" href="([^"]+)"', page)

    assert "vulnerability-contact" in page
    assert 'name="_save"' not in page
    assert {browser.get(link).status_code for link in links} == {200}


def test_lists_make_the_same_number_of_queries_however_long(admin, engineer):
    api, browser = api_as(admin), browser_as(admin)

    def grow_and_count():
        project = ProjectFactory()
        person = join(project)
        set_recipients(project, [ROLE, {"participant": person.user.email}], by=None)
        PartyFactory(project=project)
        AuditFactory(project=project)
        with CaptureQueriesContext(connection) as queries:
            for name in ("projects", "participants", "parties", "audits", "members"):
                assert api.get(f"/api/v1/{name}/").status_code == 200
            for name in ("project", "participant", "party", "audit", "membership"):
                assert browser.get(f"/admin/core/{name}/").status_code == 200
        return len(queries)

    grow_and_count()  # fills caches
    assert grow_and_count() == grow_and_count()
