from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone
from rest_framework.test import APIClient

from core.models import ApiKey
from tests.clients import api_as, browser_as, errors

KEYS = "/api/v1/api-keys/"


def using(key):
    return APIClient(headers={"X-Api-Key": key})


def works(key):
    return using(key).get("/api/v1/me/").status_code == 200


def test_a_key_is_shown_once_and_works_until_it_is_revoked(auditor):
    api = api_as(auditor)
    made = api.post(KEYS, {"name": "Reports"}).json()
    assert works(made["key"])
    assert made["key"] not in api.get(KEYS).text + str(list(ApiKey.objects.values()))

    api.delete(f"{KEYS}{made['uid']}/")

    assert not works(made["key"])


def test_the_back_office_shows_a_key_once_and_revokes_it(engineer):
    browser = browser_as(engineer)
    secret = browser.post("/admin/core/apikey/add/", {"name": "CI"}).context["secret"]
    key = ApiKey.objects.get()
    assert works(secret)
    assert secret not in browser.get(key.admin_url).text

    browser.post(f"/admin/core/apikey/{key.pk}/revoke/", {"confirmed": 1})

    assert not works(secret)


def test_not_even_an_admin_sees_someone_elses_keys(admin, engineer):
    api_as(engineer)
    key = ApiKey.objects.get()

    assert api_as(admin).delete(f"{KEYS}{key.uid}/").status_code == 404
    assert browser_as(admin).get(key.admin_url).status_code == 404


def test_a_key_expires_and_takes_along_those_made_through_it(engineer):
    tomorrow = timezone.now() + timedelta(days=1)
    first = api_as(engineer).post(KEYS, {"expires_at": tomorrow}).json()["key"]
    second = using(first).post(KEYS, {}).json()["key"]
    assert works(second)

    with time_machine.travel(tomorrow + timedelta(seconds=1)):
        assert (works(first), works(second)) == (False, False)


def test_an_expiry_in_the_past_is_refused(engineer):
    assert errors(api_as(engineer).post(KEYS, {"expires_at": "2020-01-01T00:00Z"})) == {"expires_at": "past"}


def test_the_command_prints_only_the_key(admin, capsys):
    call_command("api_key", "Admin@example.com")

    assert works(capsys.readouterr().out.removesuffix("\n"))


def test_the_command_names_a_mistake(admin, outsider):
    with pytest.raises(CommandError, match="several tenants"):
        call_command("api_key", admin.user.email)
    with pytest.raises(CommandError, match="does not belong to the tenant acme"):
        call_command("api_key", outsider.user.email, tenant="acme")
