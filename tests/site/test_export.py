import csv
import io
import json

import pytest
from django.core.management import CommandError

from compliance_site import export
from tests.clients import api_as
from tests.recurrence.builders import make_job


@pytest.mark.django_db(transaction=True)
def test_each_kind_has_the_apis_fields(apply, command, admin):
    apply()
    command("trigger_schedule", "nightly")
    command("tick")
    for kind in ("jobs", "rounds", "runs", "notifications", "schedules", "batches"):
        listed = api_as(admin).get(f"/api/v1/{kind}/?include_reminders=true").json()["results"]
        exported = json.loads(command("export", kind))
        assert exported
        assert {row["uid"]: row for row in exported} == {row["uid"]: row for row in listed}


@pytest.mark.parametrize("kind", export.ENDPOINTS)
def test_an_empty_list_is_still_json_or_a_heading(tenant, command, kind):
    assert json.loads(command("export", kind)) == []
    assert "uid" in command("export", kind, "--format", "csv")


def test_a_csv_keeps_chinese_and_has_no_formula_on_any_page(project, command, monkeypatch):
    monkeypatch.setattr(export, "PAGE", 1)
    for name in ("每月掃描", "=HYPERLINK(1)"):
        make_job(project, name=name)
    text = command("export", "jobs", "--format", "csv")
    assert text.startswith("\ufeff")
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == ["每月掃描", "'=HYPERLINK(1)"]


def test_among_several_tenants_one_must_be_named(project, outsider, command):
    make_job(project)
    with pytest.raises(CommandError, match="Give --tenant with one of: acme"):
        command("export", "jobs")
    assert json.loads(command("export", "jobs", "--tenant", outsider.tenant.key)) == []
