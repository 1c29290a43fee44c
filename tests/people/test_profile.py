import re

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import Client
from django.utils.html import strip_tags

from core.models import User
from tests.clients import api_as, browser_as
from tests.people.conftest import PASSWORD, sign_in, with_password

NAMES = {"Duecourse", "English"}


def test_a_profile_sets_ones_own_language_and_zone(auditor):
    form = {"name": "Renamed", "language": "zh-hant", "time_zone": "Europe/Berlin"}

    page = browser_as(auditor).post("/accounts/profile/", form, follow=True)

    assert page["Content-Language"] == "zh-hant"
    assert User.objects.values(*form).get() == form


def test_me_changes_neither_address_nor_role(engineer):
    body = {"name": "Renamed", "email": "other@example.com", "role": "admin"}

    me = api_as(engineer).patch("/api/v1/me/", body).json()

    assert (me["name"], me["email"], me["role"]) == ("Renamed", "engineer@example.com", "member")


def english_in(page):
    assert page.status_code == 200
    content = re.search(r"<h1>.*?(</main>|</body>)", page.text, re.DOTALL)[0]
    content = re.sub(r"<(script|style|select|template)\b.*?</\1>|\S+@\S+", "", content, flags=re.DOTALL)
    return set(re.findall(r"[A-Z]?[a-z]{3,}", strip_tags(content))) - NAMES


@pytest.mark.django_db
def test_pages_outside_are_in_chinese():
    client = Client(headers={"Accept-Language": "zh-TW"})
    resets = [f"password/reset{step}" for step in ("", "/done", "/key/done", "/key/1-x")]

    for page in ("login", "signup", "inactive", *resets):
        assert english_in(client.get(f"/accounts/{page}/")) == set(), page


def test_account_pages_are_in_chinese(client, admin):
    admin.user.language = "zh-hant"
    sign_in(client, with_password(admin).user)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    admin.delete()  # leaves only the pages' own words, without the back office around them
    client.cookies["django_language"] = "zh-hant"

    for page in (
        "profile",
        "tenants",
        "logout",
        "password/change",
        "reauthenticate",
        "2fa",
        "2fa/totp/activate",
    ):
        assert english_in(client.get(f"/accounts/{page}/")) == set(), page
    TOTP.activate(admin.user, generate_totp_secret())
    RecoveryCodes.activate(admin.user)
    for page in ("", "reauthenticate/", "totp/deactivate/", "codes/", "codes/generate/"):
        assert english_in(client.get(f"/accounts/2fa/{page}")) == set(), page
