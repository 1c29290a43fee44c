import runpy
import threading

import pytest
import requests
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider

from compliance_site.people.inviting import invite
from compliance_site.settings import sign_in as sign_in_settings
from core.models import Membership, User
from tests.people.conftest import PASSWORD, signed_in, with_password
from tests.people.provider import Provider

START = "/accounts/oidc/sso/login/"


@pytest.fixture
def provider(settings, monkeypatch, tenant):
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("OIDC_ISSUER", server.url)
        monkeypatch.setenv("OIDC_CLIENT_ID", "duecourse")
        monkeypatch.setenv("OIDC_CLIENT_SECRET", "client-secret")
        settings.SOCIALACCOUNT_PROVIDERS = runpy.run_path(sign_in_settings.__file__)[
            "SOCIALACCOUNT_PROVIDERS"
        ]
        monkeypatch.setitem(registry.provider_map, "openid_connect", OpenIDConnectProvider)
        yield server
        server.shutdown()


def through(provider, client, email, *, verified=True, start=START):
    provider.claims = {"email": email, "email_verified": verified, "name": "Named by the provider"}
    back = requests.get(client.post(start).url, allow_redirects=False, timeout=10).headers["Location"]
    return client.get(back, follow=True)


def test_a_verified_address_signs_its_user_in_and_leaves_the_account_as_it_was(client, provider, admin):
    with_password(admin)
    assert START in client.get("/accounts/login/").text

    assert through(provider, client, "Admin@example.com").request["PATH_INFO"] == "/admin/"

    user = User.objects.get()
    assert (user.name, user.check_password(PASSWORD)) == ("Admin", True)


@pytest.mark.parametrize(
    ("email", "verified"),
    [
        ("admin@example.com", False),
        ("admin@example.com", "false"),
        ("stranger@example.com", True),
        (None, True),
    ],
)
def test_an_unverified_or_unknown_address_stays_out(client, provider, admin, email, verified):
    assert through(provider, client, email, verified=verified).status_code == 403
    assert not signed_in(client)
    assert User.objects.count() == 1


def test_an_invited_address_gets_an_account_and_is_offered_its_invitation(client, provider, admin):
    invitation = invite(email="newcomer@example.com", role="member", by=admin.user)

    assert "invites you to join Acme" in through(provider, client, invitation.email).text
    client.post("/accounts/invitations/accept/", {"invitation": invitation.uid})

    assert Membership.objects.get(user__email=invitation.email).user.name == "Named by the provider"


def test_the_provider_is_no_way_around_the_second_step(client, provider, admin):
    TOTP.activate(admin.user, generate_totp_secret())

    page = through(provider, client, admin.user.email, start=f"{START}?process=connect")

    assert page.request["PATH_INFO"] == "/accounts/2fa/authenticate/"
    assert not signed_in(client)


def test_a_switched_off_account_stays_out(client, provider, admin):
    User.objects.update(is_active=False)

    assert through(provider, client, admin.user.email).request["PATH_INFO"] == "/accounts/inactive/"
    assert not signed_in(client)


def test_a_token_made_for_another_client_is_refused(client, provider, admin):
    provider.audience = "another-client"

    assert through(provider, client, admin.user.email).status_code == 401
    assert not signed_in(client)


def test_with_no_provider_set_there_is_no_single_sign_on(client, tenant):
    assert START not in client.get("/accounts/login/").text
    assert client.post(START).status_code == 404


def test_a_provider_that_is_down_gets_a_clear_page(client, provider):
    provider.shutdown()
    provider.server_close()

    assert "did not answer" in client.post(START).text
