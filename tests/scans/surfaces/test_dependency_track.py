import base64
import json
import uuid

import pytest
from rest_framework.test import APIClient

from core.models import Participant
from scans.api import bom_parsers
from scans.models.targets import Target, Upload
from scans.recipients import listed
from tests.clients import api_as, errors
from tests.factories import ProjectFactory
from tests.scans.builders import run_all, sbom
from tests.scans.surfaces.documents import OLD, file

BOM = b"\xef\xbb\xbf" + sbom(OLD)
NEW = {"projectName": "app", "projectVersion": "1.0", "autoCreate": "true"}


def as_file(member, bom=BOM, **fields):
    return api_as(member).post("/api/v1/bom", {"bom": file(bom, "bom"), **fields}, format="multipart")


def as_field(member, bom=BOM, **fields):
    return api_as(member).post("/api/v1/bom", {"bom": bom.decode(), **fields}, format="multipart")


def as_json(member, bom=BOM, **fields):
    return api_as(member).put("/api/v1/bom", {"bom": base64.b64encode(bom).decode(), **fields})


@pytest.mark.parametrize("send", [as_file, as_field, as_json])
def test_a_large_bom_is_kept_whole_and_followed_by_its_token(target, engineer, send):
    bom = BOM + b" " * 3_000_000
    response = send(engineer, bom, project=target.uid, parentName="", isLatest="true")
    assert (response.status_code, response.json()["projectUuid"]) == (200, str(target.uid))
    api, token = api_as(engineer), response.json()["token"]
    assert api.get(f"/api/v1/bom/token/{token}").json()["processing"] is True
    run_all()
    done = {"processing": False, "status": "done", "result": "findings", "error": ""}
    assert api.get(f"/api/v1/event/token/{token}").json() == done
    with Upload.objects.get().file.open() as kept:
        assert kept.read() == bom


@pytest.mark.parametrize("send", [as_file, as_field, as_json])
def test_a_bom_past_the_limit_is_refused(target, engineer, send, monkeypatch):
    monkeypatch.setattr(bom_parsers, "MAX_UPLOAD_BYTES", 1000)
    assert errors(send(engineer, b" " * 100_000, project=target.uid)) == {"bom": "too_large"}


@pytest.mark.parametrize(
    ("send", "tags"), [(as_file, "Web,api"), (as_json, [{"name": "web"}, {"name": "api"}])]
)
def test_each_name_and_version_is_one_target(project, manager, send, tags):
    uids = [
        send(manager, **NEW | {"projectVersion": each}, projectTags=tags).json()["projectUuid"]
        for each in "121"
    ]
    assert uids[0] == uids[2] != uids[1]
    target = project.targets.get(key="app@1")
    assert (target.name, {tag.name for tag in target.tags.all()}) == ("app 1", {"api", "web"})
    assert api_as(manager).get("/api/v1/project/lookup?name=app&version=1").json()["uuid"] == uids[0]


def test_an_old_uuid_works_as_the_key_of_a_target(target, engineer):
    Target.objects.update(key=(old := uuid.uuid4()))
    assert as_file(engineer, project=old).json()["projectUuid"] == str(target.uid)


def test_a_manager_of_two_projects_names_the_parent_once(project, manager):
    Participant.objects.create(project=ProjectFactory(), user=manager.user, role="manager")
    assert errors(as_file(manager, **NEW)) == {"parentName": "required"}
    as_file(manager, **NEW, parentName="Router", parentVersion="7")
    as_file(manager, **NEW | {"projectVersion": "2.0"})
    assert project.targets.count() == 2


def test_an_admins_upload_with_no_clear_project_alerts_that_admin(admin):
    ProjectFactory.create_batch(2)
    as_file(admin, **NEW)
    target = Target.objects.get()
    assert (target.project.key, listed(target)) == (
        "pipeline-uploads",
        [{"participant": "admin@example.com"}],
    )


def test_rights_decide_who_uploads_and_who_creates(target, engineer, manager, auditor, outsider):
    assert APIClient().post("/api/v1/bom").status_code == 401
    assert as_file(auditor, project=target.uid).status_code == 403
    assert as_file(outsider, project=target.uid).status_code == 404
    assert as_file(engineer, **NEW, parentUUID=target.project.uid).status_code == 403
    assert as_file(manager, **NEW, parentUUID=ProjectFactory().uid).status_code == 404
    assert as_file(manager, **NEW | {"autoCreate": "false"}).status_code == 404
    assert (Target.objects.count(), Upload.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("content_type", "data"),
    [
        ("application/json", "[]"),
        ("application/json", json.dumps({"bom": "{not base64}", **NEW})),
        ("application/json", json.dumps({"bom": 1, **NEW})),
        ("application/json", json.dumps({"bom": "e30="})),
        ("application/json", ""),
        ("multipart/form-data", "x"),
        ("multipart/form-data; boundary=b", '--b\r\nContent-Disposition: form-data; name="bom"\r\n\r\n{"cut'),
    ],
)
def test_a_malformed_request_is_a_400_that_creates_nothing(manager, content_type, data):
    assert api_as(manager).generic("PUT", "/api/v1/bom", data, content_type).status_code == 400
    assert not Target.objects.exists()
