import base64
import time

import pytest
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import CommandError, call_command
from django.test import Client

from tests.clients import browser_as
from tests.people.conftest import NEW_PASSWORD, PASSWORD, mailed_link, sign_in, signed_in, with_password

SECOND_STEP = "/accounts/2fa/authenticate/"


def code(secret):
    return TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


@pytest.fixture
def enrolled(admin):
    browser = Client()
    sign_in(browser, with_password(admin).user)
    browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = browser.get("/accounts/2fa/totp/activate/").context["form"].secret
    page = browser.post("/accounts/2fa/totp/activate/", {"code": code(secret)}, follow=True)
    return secret, page.context["unused_codes"]


def test_the_password_alone_is_not_enough(client, admin, enrolled):
    assert sign_in(client, admin.user).url == SECOND_STEP
    assert client.get("/admin/").status_code == 302

    client.post(SECOND_STEP, {"code": code(enrolled[0])})

    assert client.get("/admin/").status_code == 200


def test_a_recovery_code_works_once(admin, enrolled):
    browsers = [Client(), Client()]
    for browser in browsers:
        sign_in(browser, admin.user)
        browser.post(SECOND_STEP, {"code": enrolled[1][0]})

    assert [signed_in(browser) for browser in browsers] == [True, False]


def test_wrong_codes_are_limited(client, admin, enrolled):
    sign_in(client, admin.user)
    for _ in range(5):
        client.post(SECOND_STEP, {"code": "wrong"})

    client.post(SECOND_STEP, {"code": code(enrolled[0])})

    assert not signed_in(client)


def test_a_password_reset_leaves_the_second_step_in_place(client, admin, enrolled, smtp):
    client.post("/accounts/password/reset/", {"email": admin.user.email})
    form = client.get(mailed_link(smtp, admin.user.email)).url
    client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})

    assert sign_in(client, admin.user, NEW_PASSWORD).url == SECOND_STEP


def test_switching_it_off_asks_for_proof_again(admin, enrolled):
    response = browser_as(admin).post("/accounts/2fa/totp/deactivate/")

    assert response.url.startswith("/accounts/reauthenticate/")
    assert Authenticator.objects.filter(type="totp").exists()


def test_someone_with_only_single_sign_on_can_switch_it_on(admin):
    admin.user.set_unusable_password()
    admin.user.save()
    browser, url = browser_as(admin), "/accounts/2fa/totp/activate/"

    browser.post(url, {"code": code(browser.get(url).context["form"].secret)})

    assert Authenticator.objects.filter(type="totp").exists()


def test_the_secret_is_stored_encrypted(enrolled):
    assert enrolled[0] not in str(Authenticator.objects.get(type="totp").data)


def test_an_operator_switches_it_off_for_someone_who_lost_everything(client, admin, enrolled):
    call_command("reset_two_factor", admin.user.email)

    assert sign_in(client, admin.user).url == "/admin/"
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_two_factor", admin.user.email)
