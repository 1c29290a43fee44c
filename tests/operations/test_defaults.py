import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.conf import settings as site
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.test import Client

from compliance_site.operations import logs, preflight
from tests.clients import api_as, browser_as, errors
from tests.processes import environment, manage


def test_an_https_site_passes_the_deployment_check(tmp_path):
    done = manage(tmp_path, "check", "--deploy", SITE_URL="https://duecourse.example.com")
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://duecourse:hunter2@db.example/duecourse"),
        ("DATABASE_URL", "postgres://duecourse:hunter2/@db.example/duecourse"),
        ("SITE_URL", "duecourse.example.com"),
        ("DATA_DIR", f"{__file__}/data"),
        ("LOG_FORMAT", "xml"),
        ("SCAN_TOOLS", '{"mine": {}}'),
    ],
)
def test_a_wrong_setting_stops_the_web_server_with_one_line(tmp_path, name, value):
    command = [sys.executable, "-c", "import compliance_site.wsgi"]
    done = subprocess.run(command, env=environment(tmp_path, **{name: value}), capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_storage_that_cannot_be_made_is_named(settings):
    settings.STORAGE_BACKEND = "no.such.Storage"
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": settings.STORAGE_BACKEND}}
    with pytest.raises(ImproperlyConfigured, match=r"STORAGE_BACKEND.*no\.such\.Storage"):
        preflight.check_settings()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="roles need TEST_DATABASE_URL")
def test_a_superuser_is_refused_with_the_sql_for_a_proper_role(db):
    privileged = connection.copy()
    privileged.settings_dict["USER"] = "postgres"
    with pytest.raises(ImproperlyConfigured, match=r"role postgres bypasses.*CREATE ROLE.*NOBYPASSRLS"):
        try:
            privileged.ensure_connection()
        except OperationalError:
            pytest.skip("the test server does not let the role postgres in with the same password")
    assert privileged.connection is None


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (site.PACKAGE_DIR / "settings").glob("*.py"))
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    names = set(re.findall(r'env\.\w+\(\s*"([A-Z_]+)"', source))
    assert {name for name in names if f"`{name}`" not in manual} == set()


def test_past_the_rate_one_person_waits_and_others_do_not(admin, auditor, settings, time_machine):
    settings.API_RATE_PER_MINUTE = 2
    time_machine.move_to("2027-01-04 09:00:15Z", tick=False)
    api = api_as(admin)
    assert [api.get("/api/v1/me/").status_code for _ in range(3)] == [200, 200, 429]
    assert api.get("/api/v1/me/").headers["Retry-After"] == "45"
    assert api_as(auditor).get("/api/v1/me/").status_code == 200
    time_machine.shift(45)
    assert api.get("/api/v1/me/").status_code == 200


def test_an_unknown_api_address_gets_the_apis_error_shape(admin):
    response = api_as(admin).get("/api/v1/nothing/")
    assert (response.status_code, errors(response)) == (404, {None: "not_found"})


def test_error_pages_are_in_the_readers_language(tenant, auditor):
    tenant.language = "zh-hant"
    tenant.save()
    assert "找不到頁面" in browser_as(auditor).get("/admin/core/project/999/change/").text
    assert "沒有權限" in browser_as(auditor).get("/admin/core/project/add/").text
    assert "This form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text
    assert "Bad request" in Client(headers={"Host": "other.example"}).get("/admin/").text


def test_a_database_that_is_gone_still_gets_a_page_and_a_json_error(admin):
    def gone(*arguments):
        raise OperationalError("the connection is closed")

    api, browser = api_as(admin), browser_as(admin)
    api.raise_request_exception = browser.raise_request_exception = False
    with connection.execute_wrapper(gone):
        assert "Something went wrong" in browser.get("/admin/").text
        assert api.get("/api/v1/jobs/").json()["type"] == "server_error"


@pytest.mark.parametrize(
    "message",
    [
        "Gone: /acknowledge/hunter2:1a:b/",
        "Not Found: /calendar/hunter2.ics",
        "Not Found: /accounts/invitations/hunter2/",
        "Forbidden: /accounts/password/reset/key/1-hunter2/",
        "Cannot reach redis://:hunter2@cache.example:6379/0",
        "Refused https://chat.example/hook?room=1&access_token=hunter2",
        "Unknown key dc_hunter2hunter2hunter2hunter2",
    ],
)
def test_logs_leave_out_secrets(message):
    error = ValueError(message)
    record = logging.LogRecord("web", logging.ERROR, "", 0, "%s", (message,), (ValueError, error, None))
    assert "hunter2" not in logs.Text().format(record) + logs.Json().format(record)
    assert json.loads(logs.Json().format(record))["message"].startswith(message[:12])
