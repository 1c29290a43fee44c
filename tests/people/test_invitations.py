from datetime import timedelta

import pytest
from django.utils import timezone

from alerts.models.ledger import Notification
from core.models import Membership, User
from core.tenancy.invitations import Invitation
from tests.clients import api_as, browser_as, errors
from tests.people.conftest import NEW_PASSWORD, mailed_link, signed_in

NEWCOMER = "newcomer@example.com"
ACCOUNT = {"name": "Newcomer", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def invite(admin, email=NEWCOMER):
    return api_as(admin).post("/api/v1/invitations/", {"email": email, "role": "auditor"})


@pytest.fixture
def link(admin, smtp):
    invite(admin, NEWCOMER.upper())
    return mailed_link(smtp, NEWCOMER)


def test_a_newcomer_joins_through_the_mailed_link_once(client, link):
    assert "Join Acme" in client.get(link).text
    assert not User.objects.filter(email=NEWCOMER).exists()

    assert client.post(link, ACCOUNT, follow=True).request["PATH_INFO"] == "/admin/"

    member = Membership.objects.get(user__email=NEWCOMER)
    assert (member.role, member.user.check_password(NEW_PASSWORD)) == ("auditor", True)
    assert client.get(link).status_code == 404


def test_a_weak_password_is_refused_and_the_link_still_works(client, link):
    assert "too short" in client.post(link, {**ACCOUNT, "password1": "abc", "password2": "abc"}).text
    assert client.post(link, ACCOUNT).status_code == 302


def test_the_links_secret_is_nowhere_that_the_tenant_can_read(admin, link):
    signature = link.rstrip("/").rpartition(":")[2]
    browser, invitation = browser_as(admin), Invitation.objects.get()

    assert signature not in str([*Notification.objects.values(), *Invitation.objects.values()])
    assert "show-link" not in browser.get(invitation.admin_url).text
    assert browser.get(f"/admin/core/invitation/{invitation.pk}/show-link/").status_code == 403


def test_a_row_redirected_to_another_mailbox_opens_nothing(client, admin, smtp):
    invite(admin)
    Notification.objects.update(recipient_email="elsewhere@example.com")

    assert client.get(mailed_link(smtp, "elsewhere@example.com")).status_code == 404


def test_a_link_is_no_way_into_an_existing_account(client, admin, outsider, smtp):
    invite(admin, outsider.user.email)

    page = client.post(mailed_link(smtp, outsider.user.email), ACCOUNT).text

    assert "Sign in to accept" in page
    assert not signed_in(client)
    assert not User.objects.get(pk=outsider.user_id).check_password(NEW_PASSWORD)


def test_an_existing_user_joins_only_by_accepting(admin, engineer, outsider):
    choice = {"invitation": invite(admin, outsider.user.email).json()["uid"]}
    assert browser_as(engineer).post("/accounts/invitations/accept/", choice).status_code == 404
    assert not Membership.objects.filter(user=outsider.user).exists()

    browser = browser_as(outsider)
    assert choice["invitation"] in browser.get("/accounts/tenants/").text
    browser.post("/accounts/invitations/accept/", choice)

    assert browser.get("/api/v1/tenant/").json()["key"] == "acme"


def test_inviting_does_not_show_whether_an_address_has_an_account(admin, outsider):
    User.objects.filter(pk=outsider.user_id).update(language="zh-hant")
    addresses = [outsider.user.email, NEWCOMER]

    assert [invite(admin, email).status_code for email in addresses] == [201, 201]
    rows = Notification.objects.order_by("pk").values_list("recipient_label", "language")
    assert list(rows) == [(email, "en") for email in addresses]


def test_an_expired_link_opens_nothing(client, link):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert client.post(link, ACCOUNT).status_code == 404


def test_a_withdrawn_link_opens_nothing(client, admin, link):
    browser_as(admin).post(f"/admin/core/invitation/{Invitation.objects.get().pk}/delete/", {"post": "yes"})

    assert client.post(link, ACCOUNT).status_code == 404


def test_inviting_again_in_the_back_office_replaces_the_link(client, admin, link, smtp):
    browser_as(admin).post(
        "/admin/core/invitation/add/", {"email": NEWCOMER, "role": "member", "confirmed": 1}
    )

    assert [client.get(url).status_code for url in (link, mailed_link(smtp, NEWCOMER))] == [404, 200]


def test_only_admins_invite_and_members_see_no_invitations(admin, manager, auditor):
    invite(admin)

    assert [invite(member).status_code for member in (manager, auditor)] == [403, 403]
    assert [api_as(member).get("/api/v1/invitations/").json()["count"] for member in (manager, auditor)] == [
        0,
        1,
    ]
    assert browser_as(manager).get("/admin/core/invitation/").status_code == 403
    assert errors(invite(admin, manager.user.email)) == {"email": "already_member"}


def test_an_operator_can_pass_the_link_on_by_hand(client, admin):
    User.objects.filter(pk=admin.user_id).update(is_superuser=True)
    invite(admin)

    page = browser_as(admin).get(f"/admin/core/invitation/{Invitation.objects.get().pk}/show-link/")

    assert client.post(page.context["secret"], ACCOUNT).status_code == 302
