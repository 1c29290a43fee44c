import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import Credential, Participant
from scans.models.targets import Target
from scans.recipients import listed, set_recipients
from scans.targets import save_target
from tests.clients import api_as, browser_as, errors
from tests.factories import ProjectFactory
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import OLD

CONTACT = {"party_role": "vulnerability-contact"}


def test_saving_an_unchanged_target_writes_nothing(target):
    save_target(target, by=None, tags=["Critical"], recipients=[CONTACT])
    with CaptureQueriesContext(connection) as queries:
        save_target(target, by=None, tags=["critical "], recipients=[CONTACT])
    assert not [
        query for query in queries if any(verb in query["sql"] for verb in ("INSERT", "UPDATE", "DELETE"))
    ]


def test_a_stale_target_does_not_undo_a_scan(target):
    stale = Target.objects.get(pk=target.pk)
    run = scan(target, sbom(OLD))
    stale.name = "Renamed"
    save_target(stale, by=None)
    target.refresh_from_db()
    assert (target.name, target.last_run) == ("Renamed", run)


def test_a_new_target_gets_the_default_list_without_those_who_left(project, manager, engineer):
    people = [{"participant": member.user.email} for member in (manager, engineer)]
    set_recipients(project, [*people, CONTACT], by=None)
    Participant.objects.filter(user=engineer.user).delete()
    assert listed(save_target(Target(project=project, name="App"), by=None)) == [people[0], CONTACT]


def test_a_credential_serves_only_its_own_host(target, settings):
    settings.ALLOWED_OUTBOUND_HOSTS = ["127.0.0.1"]
    target.git_url = "https://127.0.0.1/app.git"
    target.credential = Credential.objects.create(name="Other", host="git.example")
    with pytest.raises(ValidationError) as refusal:
        save_target(target, by=None)
    assert list(refusal.value.message_dict) == ["credential"]


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"tool": "unheard-of"}, "tool"),
        ({"git_url": "https://127.0.0.1/app.git"}, "git_url"),
        ({"git_branch": "main"}, "git_url"),
        ({"tags": ["x" * 101]}, "tags"),
        ({"key": "firmware"}, "key"),
        ({"alert_recipients": [{"participant": "stranger@example.com"}]}, "alert_recipients"),
    ],
)
def test_a_mistake_names_its_field_and_stores_nothing(target, manager, given, field):
    response = api_as(manager).post(
        "/api/v1/targets/", {"name": "App", "project": target.project.uid, **given}
    )
    assert (response.status_code, list(errors(response))) == (400, [field])
    assert Target.objects.count() == 1


def test_a_manager_creates_and_edits_a_target_through_the_api(project, manager):
    api = api_as(manager)
    given = {"name": "App", "project": project.uid, "tags": ["Web", "web"], "alert_recipients": [CONTACT]}
    made = api.post("/api/v1/targets/", given).json()
    assert (made["key"], made["tags"], made["result"]) == ("app", ["web"], "never_scanned")
    edited = api.patch(f"/api/v1/targets/{made['uid']}/", {"tags": ["api"]}).json()
    assert (edited["tags"], edited["alert_recipients"]) == (["api"], [CONTACT])
    assert api.get("/api/v1/targets/?tag=API").json()["count"] == 1
    assert api.get("/api/v1/targets/?tag=ap").json()["count"] == 0


def test_only_a_manager_of_the_project_edits_a_target(target, manager, engineer):
    assert api_as(engineer).patch(f"/api/v1/targets/{target.uid}/", {"name": "x"}).status_code == 403
    elsewhere = {"name": "App", "project": ProjectFactory().uid}
    assert list(errors(api_as(manager).post("/api/v1/targets/", elsewhere))) == ["project"]


def test_a_manager_creates_and_edits_a_target_in_the_admin(project, manager):
    browser, form = browser_as(manager), {"name": "App", "project": project.pk, "tool": "builtin"}
    added = browser.post("/admin/scans/target/add/", form | {"tag_names": "web\N{FULLWIDTH COMMA}Critical"})
    target = Target.objects.get()
    assert added.url == target.admin_url
    assert b"critical, web" in browser.get(target.admin_url).content
    browser.post(target.admin_url, form | {"alert_recipients": ["party_role:vulnerability-contact"]})
    assert (listed(target), target.tags.count()) == ([CONTACT], 0)
    assert b"needs a git URL" in browser.post(target.admin_url, form | {"git_branch": "main"}).content
